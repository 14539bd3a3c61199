/* Hop rows against single searches, and all-pairs betweenness against a ring's closed form. */
#include "core/paths/all_pairs.h"
#include "core/paths/hops.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { RING = 701, NODES = RING + 2 };

/* A ring, and one edge apart from it whose ends are the nodes 0 and 1. */
static int make_graph(void **state)
{
    sw_edge edges[RING + 1] = {[RING] = {RING, RING + 1, 1}};
    uint32_t node_of_label[NODES];
    for (uint32_t i = 0; i < RING; i++)
        edges[i] = (sw_edge){i, (i + 1) % RING, 1};
    *state = sw_graph_from_edges(edges, RING + 1, NODES, node_of_label, NULL);
    return *state == NULL;
}

static int free_graph(void **state)
{
    sw_graph_free(*state);
    return 0;
}

static void nearest_source_counts(void **state)
{
    uint32_t distance[NODES], order[NODES];
    assert_int_equal(sw_hops_nearest(*state, (uint32_t[]){2, 102, 2}, 3, distance, order), RING);
    assert_int_equal(distance[0], SW_UNREACHED);
    for (uint32_t i = 0; i < RING; i++) {
        assert_int_equal(distance[2 + i], i < 100 ? MIN(i, 100 - i) : MIN(i - 100, RING - i));
        assert_true(i == 0 || distance[order[i - 1]] <= distance[order[i]]);
    }
}

static void rows_match_single_searches(void **state)
{
    g_autoptr(sw_hops) hops = sw_hops_new(*state, NULL, NULL);
    uint32_t sources[SW_HOPS_BATCH], distance[NODES], order[NODES];
    const uint8_t *rows[SW_HOPS_BATCH];
    for (uint32_t i = 0; i < SW_HOPS_BATCH; i++)
        sources[i] = i % 60 * 11; /* the last four are repeats */
    for (size_t count = SW_HOPS_BATCH; count > 0; count /= 3) {
        assert_true(sw_hops_rows(hops, sources, count, rows, NULL));
        for (size_t i = 0; i < count; i++) {
            sw_hops_nearest(*state, &sources[i], 1, distance, order);
            for (size_t v = 0; v < NODES; v++) {
                uint32_t byte =
                    distance[v] < SW_HOPS_FAR ? distance[v] : SW_HOPS_FAR + distance[v] % 3;
                assert_int_equal(rows[i][v], distance[v] == SW_UNREACHED ? SW_HOPS_NONE : byte);
            }
        }
    }
}

static void all_pairs_of_a_ring(void **state)
{
    double score[NODES];
    assert_true(sw_all_pairs_betweenness(*state, &(sw_control){.threads = 2}, score, NULL));
    for (size_t v = 0; v < NODES; v++)
        assert_true(score[v] == (v < 2 ? 0 : (RING - 1) * (RING - 3) / 4.0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(nearest_source_counts),
                                       cmocka_unit_test(rows_match_single_searches),
                                       cmocka_unit_test(all_pairs_of_a_ring)};
    return cmocka_run_group_tests(tests, make_graph, free_graph);
}
