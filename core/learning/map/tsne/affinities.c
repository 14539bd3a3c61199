#include "core/learning/map/tsne/affinities.h"

#include "core/alloc.h"

enum { ROWS_A_TASK = 1024 };

typedef struct {
    sw_near *neighbours;
    size_t count, k;
    float perplexity;
} job;

static bool calibrate_rows(void *data, size_t task, G_GNUC_UNUSED int worker,
                           G_GNUC_UNUSED GError **error)
{
    const job *j = data;
    for (size_t i = task * ROWS_A_TASK; i < MIN(j->count, (task + 1) * ROWS_A_TASK); i++)
        SW_VECTOR(sw_calibrate)(j->neighbours + i * j->k, j->k, j->perplexity);
    return true;
}

/* Who has each point as a neighbour. Point i's list ends at end[i], which starts as zeros. */
static void transpose(const job *j, size_t *end, sw_near *reverse)
{
    for (size_t e = 0; e < j->count * j->k; e++)
        end[j->neighbours[e].id + 1]++;
    for (size_t i = 0; i < j->count; i++)
        end[i + 1] += end[i];
    for (uint32_t i = 0; i < j->count; i++)
        for (const sw_near *near = j->neighbours + i * j->k; near < j->neighbours + (i + 1) * j->k;
             near++)
            reverse[end[near->id]++] = (sw_near){i, near->value};
}

/* `after` is one past where each id was last written, and starts as zeros. */
static void merge(const job *j, const size_t *end, const sw_near *reverse, size_t *after,
                  sw_affinities *a)
{
    float share = 0.5f / (float)j->count;
    size_t at = a->start[0] = 0;
    for (uint32_t i = 0; i < j->count; i++) {
        for (size_t e = i * j->k; e < (i + 1) * j->k; e++) {
            a->id[at] = j->neighbours[e].id;
            a->p[at++] = j->neighbours[e].value * share;
            after[j->neighbours[e].id] = at;
        }
        for (size_t e = i ? end[i - 1] : 0; e < end[i]; e++)
            if (after[reverse[e].id] > a->start[i]) {
                a->p[after[reverse[e].id] - 1] += reverse[e].value * share;
            } else {
                a->id[at] = reverse[e].id;
                a->p[at++] = reverse[e].value * share;
            }
        for (; at % SW_LANES; at++) {
            a->id[at] = i;
            a->p[at] = 0;
        }
        a->start[i + 1] = at;
    }
}

bool sw_affinities_make(sw_affinities *a, sw_near *neighbours, size_t count, size_t k,
                        double perplexity, const sw_control *control, GError **error)
{
    g_autofree size_t *end = sw_new0(size_t, count + 1, error);
    g_autofree size_t *after = sw_new0(size_t, count, error);
    g_autofree sw_near *reverse = sw_new(sw_near, count * k, error);
    a->start = sw_new(size_t, count + 1, error);
    a->id = sw_new(uint32_t, count * (2 * k + SW_LANES), error);
    a->p = sw_new(float, count *(2 * k + SW_LANES), error);
    job j = {neighbours, count, k, (float)perplexity};
    sw_loop loop = {"affinities", (count + ROWS_A_TASK - 1) / ROWS_A_TASK, calibrate_rows, NULL,
                    &j};
    if (!a->p || !sw_control_run(control, &loop, error))
        return false;
    transpose(&j, end, reverse);
    merge(&j, end, reverse, after, a);
    return true;
}

void sw_affinities_clear(sw_affinities *a)
{
    g_free(a->start);
    g_free(a->id);
    g_free(a->p);
}
