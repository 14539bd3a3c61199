#include "core/kernel/measure.h"

#include <math.h>
#include <string.h>

/* The first three are in the order of their kernels. */
static const sw_measure measures[] = {
    {"rwr", "restart", 0.5, SW_KERNEL_WALK, 1, -1, true, false},
    {"laplacian", "gamma", 1, SW_KERNEL_LAPLACIAN, 0, 0, false, false},
    {"heat", "time", 0.1, SW_KERNEL_HEAT, 0, 0, false, false},
    {"rwr_row", "restart", 0.5, SW_KERNEL_WALK, -1, 1, true, false},
    {"propagation", "restart", 0.5, SW_KERNEL_WALK, 0, 0, false, false},
    {"effective_importance", "restart", 0.5, SW_KERNEL_WALK, -1, -1, true, false},
    {"diffusion", "gamma", 1, SW_KERNEL_WALK, 1, -1, false, true},
};

const sw_measure *sw_measure_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++)
        if (strcmp(measures[i].name, name) == 0)
            return &measures[i];
    return NULL;
}

const sw_measure *sw_measure_of_kernel(sw_kernel_kind kind)
{
    return &measures[kind];
}

sw_kernel sw_measure_kernel(const sw_measure *measure, double value)
{
    return (sw_kernel){measure->kind, measure->by_gamma ? value / (1 + value) : value};
}

double sw_measure_value(const sw_measure *measure, sw_kernel kernel)
{
    return measure->by_gamma ? kernel.parameter / (1 - kernel.parameter) : kernel.parameter;
}

double sw_measure_factor(const sw_measure *measure, sw_kernel kernel)
{
    return measure->by_gamma ? 1 / sw_measure_value(measure, kernel) : 1;
}

bool sw_kernel_equal(sw_kernel a, sw_kernel b)
{
    return a.kind == b.kind && fabs(a.parameter - b.parameter) <= 1e-9 * a.parameter;
}
