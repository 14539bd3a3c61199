#include "core/null/model.h"

#include "core/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The nodes of one degree in one stratum that can be drawn. */
typedef struct {
    uint32_t stratum, degree_class, degree;
    uint32_t first, size; /* a run of the drawable nodes */
    uint32_t seed_count;
} cell;

static uint32_t class_of(const sw_graph *graph, uint32_t node)
{
    uint32_t low = 0, high = graph->class_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(graph->class_start[middle] <= node ? &low : &high) = middle;
    }
    return low;
}

static uint32_t stratum_of(const sw_model *m, uint32_t node)
{
    return m->options.stratum ? m->options.stratum[node] : 0;
}

/* Lists the background and the seeds, by stratum and then by node, which is by degree. */
static uint32_t *list_drawable(const sw_model *m, size_t *count, GError **error)
{
    uint32_t n = m->graph->node_count;
    g_autofree sw_keyed *items = sw_new(sw_keyed, 2 * (size_t)n, error);
    uint32_t *nodes = sw_new(uint32_t, n, error);
    if (!items || !nodes)
        return NULL;
    *count = 0;
    for (uint32_t v = 0; v < n; v++)
        if (sw_model_can_draw(m, v))
            items[(*count)++] = (sw_keyed){v, stratum_of(m, v)};
    if (m->options.stratum)
        sw_sort_keyed(items, *count, items + n);
    for (size_t i = 0; i < *count; i++)
        nodes[i] = items[i].id;
    return nodes;
}

/* `nodes` is NULL for the whole network, whose cells are its degree classes. */
static GArray *find_cells(const sw_model *m, const uint32_t *nodes, size_t count)
{
    const sw_graph *graph = m->graph;
    GArray *cells = g_array_sized_new(FALSE, FALSE, sizeof(cell), graph->class_count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t v = nodes ? nodes[first] : first, seed_count = 0;
        cell c = {stratum_of(m, v), class_of(graph, v), sw_graph_degree(graph, v), first, 0, 0};
        uint32_t limit = graph->class_start[c.degree_class + 1];
        if (nodes) {
            for (; end < count && nodes[end] < limit && stratum_of(m, nodes[end]) == c.stratum;
                 end++)
                seed_count += m->seed_of[nodes[end]] != SW_NO_NODE;
        } else {
            for (; end < limit; end++)
                seed_count += m->seed_of[end] != SW_NO_NODE;
        }
        c.size = end - first;
        c.seed_count = seed_count;
        g_array_append_val(cells, c);
    }
    return cells;
}

/* Where the bin that starts at `first` ends. Its stratum ends at `last`. */
static const cell *bin_end(const sw_model_options *options, const cell *first, const cell *last)
{
    const cell *end = first;
    if (options->binning == SW_BINS_FIXED_DEGREE) {
        while (end < last && end->first - first->first < options->min_bin_size)
            end++;
        uint32_t left = end < last ? last[-1].first + last[-1].size - end->first : 0;
        return left < options->min_bin_size ? last : end;
    }
    while (end < last && end->seed_count == 0)
        end++;
    const cell *own = end, *next = MIN(own + 1, last);
    while (next < last && next->seed_count == 0)
        next++;
    if (options->binning == SW_BINS_UNIFORM || next == last)
        return last;
    while (end->degree - own->degree <= next->degree - end->degree)
        end++;
    return end;
}

static void make_bins(sw_model *m, const GArray *cells, const uint32_t *nodes)
{
    const cell *first = (const cell *)cells->data, *all = first + cells->len, *last = first;
    for (uint32_t seeds_before = 0; first < all;) {
        while (last < all && last->stratum == first->stratum)
            last++;
        const cell *end = bin_end(&m->options, first, last);
        sw_bin bin = {
            first->stratum, first->degree_class, end[-1].degree_class + 1, 0, seeds_before, 0};
        for (const cell *c = first; c < end; c++) {
            bin.size += c->size;
            bin.seed_count += c->seed_count;
        }
        if (bin.seed_count) {
            uint32_t index = (uint32_t)m->bin_count++, *bin_of = m->bin_of;
            for (size_t i = first->first, stop = i + bin.size; i < stop; i++)
                bin_of[nodes ? nodes[i] : i] = index;
            m->bins[index] = bin;
        }
        seeds_before += bin.seed_count;
        first = end;
    }
}

static int compare_seeds(const void *left, const void *right, void *bin_of)
{
    const sw_seed *a = left, *b = right;
    const uint32_t *bin = bin_of;
    if (bin[a->node] != bin[b->node])
        return bin[a->node] < bin[b->node] ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->node < b->node ? -1 : 1;
}

static void take_seeds(sw_model *m, const sw_seed *seeds)
{
    double low = 0, high = 0;
    for (size_t i = 0; i < m->seed_count; i++) {
        low = MIN(low, seeds[i].weight);
        high = MAX(high, seeds[i].weight);
    }
    m->two_sided = low < 0 && high > 0;
    m->unit = high > 0 ? MAX(high, -low) : low;
    for (uint32_t i = 0; i < m->seed_count; i++) {
        m->seeds[i] = (sw_seed){seeds[i].node, seeds[i].weight / m->unit};
        m->seed_of[seeds[i].node] = i;
    }
}

sw_model *sw_model_new(const sw_graph *graph, const sw_seed *seeds, size_t count,
                       const sw_model_options *options, GError **error)
{
    size_t n = graph->node_count, stride = sw_stride(n), drawable = n;
    g_autoptr(sw_model) m = g_new(sw_model, 1);
    *m = (sw_model){.graph = graph, .options = *options, .seed_count = count};
    m->bins = sw_new(sw_bin, count, error);
    m->seeds = sw_new(sw_seed, count, error);
    m->bin_of = sw_new(uint32_t, stride, error);
    m->seed_of = sw_new(uint32_t, stride, error);
    if (!m->bins || !m->seeds || !m->bin_of || !m->seed_of)
        return NULL;
    memset(m->bin_of, 0xff, stride * sizeof *m->bin_of);
    memset(m->seed_of, 0xff, stride * sizeof *m->seed_of);
    take_seeds(m, seeds);

    if (options->background || options->stratum) {
        m->population = list_drawable(m, &drawable, error);
        if (!m->population)
            return NULL;
    }
    g_autoptr(GArray) cells = find_cells(m, m->population, drawable);
    make_bins(m, cells, m->population);
    for (size_t i = 0; m->population && i < drawable; i++)
        if (!options->background || options->background[m->population[i]])
            m->population[m->population_size++] = m->population[i];

    qsort_r(m->seeds, count, sizeof *m->seeds, compare_seeds, m->bin_of);
    for (uint32_t i = 0; i < count; i++)
        m->seed_of[m->seeds[i].node] = i;
    return g_steal_pointer(&m);
}

void sw_model_free(sw_model *model)
{
    if (!model)
        return;
    g_free(model->bins);
    g_free(model->seeds);
    g_free(model->bin_of);
    g_free(model->seed_of);
    g_free(model->population);
    g_free(model);
}

static bool same_bin(const sw_model *a, size_t i, const sw_model *b, size_t k)
{
    sw_bin x = a->bins[i], y = b->bins[k];
    bool same = x.stratum == y.stratum && x.first_class == y.first_class &&
                x.end_class == y.end_class && x.size == y.size && x.seed_count == y.seed_count;
    for (size_t s = 0; same && s < x.seed_count; s++) {
        sw_seed one = a->seeds[x.first_seed + s], other = b->seeds[y.first_seed + s];
        same = one.node == other.node && one.weight == other.weight;
    }
    return same;
}

sw_change sw_model_change(const sw_model *old, const sw_model *new)
{
    sw_change c = {0, old->bin_count, new->bin_count};
    while (c.first < MIN(c.old_end, c.new_end) && same_bin(old, c.first, new, c.first))
        c.first++;
    while (c.first < MIN(c.old_end, c.new_end) && same_bin(old, c.old_end - 1, new, c.new_end - 1))
        c.old_end--, c.new_end--;
    return c;
}

sw_law sw_law_of(size_t size, const sw_seed *seeds, size_t count, const sw_seed *skip)
{
    sw_law law = {(double)size, size ? 1 / (double)size : 0, 0, 0};
    size_t kept = count - (skip != NULL);
    if (kept == 0)
        return law;
    const sw_seed *first = seeds, *last = seeds + count - 1;
    if (skip) {
        first += skip == first;
        last -= skip == last;
    }
    double zeros = (double)(size - kept), squares = 0;
    if (first->weight == last->weight) {
        law.mean = first->weight * (double)kept * law.reciprocal;
        squares = law.mean * first->weight * zeros;
    } else {
        for (const sw_seed *s = first; s <= last; s++)
            law.mean += s == skip ? 0 : s->weight * law.reciprocal;
        squares = zeros * law.mean * law.mean;
        for (const sw_seed *s = first; s <= last; s++)
            squares += s == skip ? 0 : (s->weight - law.mean) * (s->weight - law.mean);
    }
    law.variance = size > 1 ? squares / (law.size - 1) : 0;
    return law;
}
