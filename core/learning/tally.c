#include "core/learning/tally.h"

#include <math.h>

enum { WEIGHTED_STEPS = 5 };

static int by_merit(const void *first, const void *second)
{
    const sw_tally *a = first, *b = second;
    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    return (a->times < b->times) - (a->times > b->times);
}

static sw_tally tally_of(uint32_t column, const sw_selection *const *selections, size_t count)
{
    size_t times = 0, steps = 0, points = 0, higher = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t step = 0; step < selections[i]->kept; step++)
            if (selections[i]->choice[step].column == column) {
                times++;
                steps += step + 1;
                points += WEIGHTED_STEPS - MIN(step, WEIGHTED_STEPS);
                higher += selections[i]->choice[step].higher;
            }
    return (sw_tally){column, times, (double)steps / (double)times,
                      (double)points / (double)(WEIGHTED_STEPS * count), 2 * higher >= times};
}

GArray *sw_tally_make(const sw_selection *const *selections, size_t count)
{
    GArray *tallies = g_array_new(false, false, sizeof(sw_tally));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int_hash, g_int_equal);
    for (size_t i = 0; i < count; i++)
        for (size_t step = 0; step < selections[i]->kept; step++) {
            const uint32_t *column = &selections[i]->choice[step].column;
            if (g_hash_table_add(seen, (void *)column)) {
                sw_tally tally = tally_of(*column, selections, count);
                g_array_append_val(tallies, tally);
            }
        }
    g_array_sort(tallies, by_merit);
    return tallies;
}

const char *sw_column_scale(const sw_column *column)
{
    return isnan(column->beta)  ? NULL
           : column->beta < 0.2 ? "low"
           : column->beta > 1   ? "high"
                                : "middle";
}

const char *sw_column_mix(const sw_column *column)
{
    if (isnan(column->alpha))
        return g_strcmp0(column->layer, "union") == 0 ? "mixed" : column->layer;
    return column->alpha == 0 ? "first" : column->alpha == 1 ? "second" : "mixed";
}
