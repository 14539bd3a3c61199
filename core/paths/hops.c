/* Breadth-first search from 64 sources at once, each of them one bit of a word. */
#include "core/paths/hops.h"

#include "core/alloc.h"
#include "core/vector/dispatch.h"

#include <math.h>
#include <string.h>

uint32_t sw_hops_nearest(const sw_graph *graph, const uint32_t *sources, size_t count,
                         uint32_t *distance, uint32_t *order)
{
    memset(distance, 0xff, graph->node_count * sizeof *distance);
    uint32_t reached = 0;
    for (size_t i = 0; i < count; i++)
        if (distance[sources[i]] == SW_UNREACHED)
            distance[order[reached++] = sources[i]] = 0;
    for (uint32_t at = 0; at < reached; at++) {
        uint32_t u = order[at];
        for (uint32_t i = graph->start[u], end = graph->start[u + 1]; i < end; i++)
            if (distance[graph->neighbour[i]] == SW_UNREACHED)
                distance[order[reached++] = graph->neighbour[i]] = distance[u] + 1;
    }
    return reached;
}

/* The nodes that some source finds at one distance. `by` is 0 for all others. */
typedef struct {
    uint64_t *by;
    uint32_t *nodes;
    size_t count;
} level;

struct sw_hops {
    const sw_graph *graph;
    const sw_pairs *pairs;
    uint64_t *seen;
    level levels[2];
    uint8_t *rows;
};

sw_hops *sw_hops_new(const sw_graph *graph, const sw_pairs *pairs, GError **error)
{
    size_t n = graph->node_count;
    g_autoptr(sw_hops) hops = g_new(sw_hops, 1);
    *hops = (sw_hops){.graph = graph, .pairs = pairs};
    if (pairs)
        return g_steal_pointer(&hops);
    hops->seen = sw_new(uint64_t, n, error);
    hops->rows = sw_new(uint8_t, SW_HOPS_BATCH * sw_stride(n), error);
    bool ok = hops->seen && hops->rows;
    for (level *l = hops->levels; l < hops->levels + 2; l++) {
        l->by = sw_new0(uint64_t, n, error);
        l->nodes = sw_new(uint32_t, n + 1, error);
        ok = ok && l->by && l->nodes;
    }
    return ok ? g_steal_pointer(&hops) : NULL;
}

void sw_hops_free(sw_hops *hops)
{
    if (!hops)
        return;
    for (level *l = hops->levels; l < hops->levels + 2; l++) {
        g_free(l->by);
        g_free(l->nodes);
    }
    g_free(hops->seen);
    g_free(hops->rows);
    g_free(hops);
}

/* A small level tells its neighbours, which keeps a long chain of levels linear. */
static size_t push(const sw_hops *hops, const level *from, level to)
{
    const uint32_t *start = hops->graph->start, *neighbour = hops->graph->neighbour;
    size_t count = 0;
    for (size_t at = 0; at < from->count; at++) {
        uint32_t u = from->nodes[at];
        uint64_t sources = from->by[u];
        for (size_t i = start[u], end = start[u + 1]; i < end; i++) {
            uint32_t v = to.nodes[count] = neighbour[i];
            uint64_t fresh = sources & ~hops->seen[v];
            count += (fresh != 0) & (to.by[v] == 0);
            to.by[v] |= fresh;
        }
    }
    return count;
}

/* After a large level, it is cheaper for each node that still waits to ask its neighbours. */
static size_t pull(const sw_hops *hops, const level *from, level to)
{
    const uint32_t *start = hops->graph->start, *neighbour = hops->graph->neighbour;
    const uint64_t *by = from->by;
    size_t count = 0;
    for (uint32_t v = 0, n = hops->graph->node_count; v < n; v++) {
        uint64_t waiting = ~hops->seen[v], sources = 0;
        if (!waiting)
            continue;
        size_t i = start[v], end = start[v + 1];
        for (; i + 4 <= end; i += 4)
            sources |= (by[neighbour[i]] | by[neighbour[i + 1]]) |
                       (by[neighbour[i + 2]] | by[neighbour[i + 3]]);
        for (; i < end; i++)
            sources |= by[neighbour[i]];
        to.by[v] = sources & waiting;
        to.nodes[count] = v;
        count += to.by[v] != 0;
    }
    return count;
}

/* Writes a level into the rows, and returns the sum of its degrees. */
static size_t record(sw_hops *hops, const level *found, uint32_t distance)
{
    uint8_t byte = (uint8_t)(distance < SW_HOPS_FAR ? distance : SW_HOPS_FAR + distance % 3);
    size_t stride = sw_stride(hops->graph->node_count), ends = 0;
    for (size_t at = 0; at < found->count; at++) {
        uint32_t v = found->nodes[at];
        uint8_t *column = hops->rows + v;
        hops->seen[v] |= found->by[v];
        ends += sw_graph_degree(hops->graph, v);
        for (uint64_t left = found->by[v]; left; left &= left - 1)
            column[(size_t)__builtin_ctzll(left) * stride] = byte;
    }
    return ends;
}

static void search(sw_hops *hops, const uint32_t *sources, size_t count)
{
    size_t n = hops->graph->node_count;
    uint64_t unused = count < SW_HOPS_BATCH ? UINT64_MAX << count : 0;
    for (size_t v = 0; v < n; v++)
        hops->seen[v] = unused;
    memset(hops->rows, SW_HOPS_NONE, count * sw_stride(n));
    level now = hops->levels[0], next = hops->levels[1];
    for (size_t i = 0; i < count; i++) {
        if (!now.by[sources[i]])
            now.nodes[now.count++] = sources[i];
        now.by[sources[i]] |= (uint64_t)1 << i;
    }
    for (uint32_t distance = 0; now.count; distance++) {
        bool large = record(hops, &now, distance) > hops->graph->edge_count / 2;
        next.count = (large ? pull : push)(hops, &now, next);
        for (size_t at = 0; at < now.count; at++)
            now.by[now.nodes[at]] = 0;
        level spent = now;
        now = next;
        next = spent;
    }
}

bool sw_hops_rows(sw_hops *hops, const uint32_t *sources, size_t count, const uint8_t **rows,
                  GError **error)
{
    if (!hops->pairs)
        search(hops, sources, count);
    for (size_t i = 0; i < count; i++) {
        rows[i] = hops->pairs ? hops->pairs->row(hops->pairs, sources[i], error)
                              : hops->rows + i * sw_stride(hops->graph->node_count);
        if (!rows[i])
            return false;
    }
    return true;
}

double sw_hops_seconds(const sw_graph *graph, const sw_pairs *pairs, size_t count)
{
    double searches = ceil((double)count / SW_HOPS_BATCH);
    return pairs ? 0
                 : searches * 6e-9 * (double)graph->edge_count +
                       (double)count * 2e-9 * graph->node_count;
}
