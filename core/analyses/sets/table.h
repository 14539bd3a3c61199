/* What the test of some sets of nodes needs of a kernel, whatever the seeds.
 *
 * A set's row is R[u] = Σ d_v^(target_power/2) T[v,u] over its members v, which is the sum of
 * their rows of the measure but for its factor. */
#pragma once

#include "core/null/model.h"

#define SW_SET_TABLE_LIMIT_BYTES 500000000

typedef struct {
    const uint32_t *nodes; /* distinct */
    size_t count;
} sw_members;

/* A partition of the nodes that can be drawn. */
typedef struct {
    uint32_t *of; /* each node's group, or SW_NO_BIN */
    size_t count;
} sw_groups;

static inline void sw_groups_clear(sw_groups *groups)
{
    g_free(groups->of);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sw_groups, sw_groups_clear)

/* The degree classes inside each stratum, of which any model with this one's population has runs
 * for bins. `model` may be NULL, for all nodes. */
bool sw_groups_by_class(const sw_graph *graph, const sw_model *model, sw_groups *groups,
                        GError **error);

/* A view of one block, which is also the stored form. */
typedef struct {
    /* Row g, of 2 × sets values, has each set's Σ R[u] and then each set's Σ R[u]², over the
     * groups below g and without the set's members. */
    double *sums;
    sw_cell *contributors; /* room for SW_CONTRIBUTORS a set */
    uint32_t *contributor_counts;
    float *own; /* R at each member, set after set */
} sw_set_table;

size_t sw_set_table_bytes(const sw_members *sets, size_t count, size_t group_count);

sw_set_table sw_set_table_view(const void *block, size_t count, size_t group_count);

/* One solve a set, or for a few small sets their members' rows. The source is not top-K. */
GBytes *sw_set_table_new(sw_matrix *matrix, const sw_members *sets, size_t count,
                         const sw_groups *groups, GError **error);
