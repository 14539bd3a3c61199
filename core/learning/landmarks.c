#include "core/learning/landmarks.h"

#include "core/alloc.h"
#include "core/topology/grid.h"

typedef struct {
    const sw_component *component;
    double time;
    size_t node_count, count;
    float *values;
} job;

static bool measure_panel(void *data, size_t panel, G_GNUC_UNUSED int worker, GError **error)
{
    const job *j = data;
    uint32_t size = j->component->graph->node_count, sources[SW_LANES];
    size_t first = panel * SW_LANES, lanes = MIN(SW_LANES, j->count - first);
    for (size_t lane = 0; lane < SW_LANES; lane++)
        sources[lane] = size - 1 - (uint32_t)(first + MIN(lane, lanes - 1));
    g_autoptr(sw_heat) heat = sw_heat_new(j->component->system, &j->time, 1, SW_LANES, error);
    if (!heat || !sw_heat_columns(heat, sources, 0, NULL, &(sw_control){.threads = 1}, error))
        return false;
    const double *entries = sw_heat_panel(heat, 0);
    for (size_t lane = 0; lane < lanes; lane++) {
        float *column = j->values + (first + lane) * j->node_count;
        for (size_t node = 0; node < j->node_count; node++)
            column[node] = INFINITY;
        for (size_t v = 0; v < size; v++)
            column[j->component->node[v]] = (float)sw_link_length(entries[v * SW_LANES + lane]);
    }
    return true;
}

float *sw_landmarks_measure(const sw_layers *layers, double alpha, double beta, uint32_t *nodes,
                            size_t *count, const sw_control *control, GError **error)
{
    g_autoptr(sw_mixture) mixture = sw_mixture_new(layers, alpha, error);
    if (!mixture)
        return NULL;
    const sw_component *largest = &mixture->components[mixture->count - 1];
    *count = MIN(*count, largest->graph->node_count);
    for (size_t i = 0; i < *count; i++)
        nodes[i] = largest->node[largest->graph->node_count - 1 - i];
    g_autofree float *values = sw_new(float, *count * layers->node_count, error);
    sw_loop loop = {"kernel", sw_stride(*count) / SW_LANES, measure_panel, NULL,
                    &(job){largest, beta * largest->scale, layers->node_count, *count, values}};
    return values && sw_control_run(control, &loop, error) ? g_steal_pointer(&values) : NULL;
}
