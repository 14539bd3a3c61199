#include "core/topology/links.h"

#include <float.h>

enum { PAIRS_A_RUN = SW_NARROW_LANES / 2 };

/* Pairs of one component, which share a panel. Its i-th pair has the lanes 2 i and 2 i + 1. */
typedef struct {
    size_t alpha, count, item[PAIRS_A_RUN];
    const sw_component *component;
} run;

typedef struct {
    const sw_layers *layers;
    const sw_grid *grid;
    const sw_pair *pairs;
    sw_link *links;
    const sw_control *control;
    GArray *runs;
    sw_mixture *mixtures[SW_GRID_LIMIT];
} search;

static bool link_run(void *data, size_t which, G_GNUC_UNUSED int worker, GError **error)
{
    const search *s = data;
    const sw_grid *grid = s->grid;
    const run *r = &g_array_index(s->runs, run, which);
    const sw_component *c = r->component;
    const uint32_t *place = s->mixtures[r->alpha]->place;
    uint32_t sources[SW_NARROW_LANES] = {0}, targets[SW_NARROW_LANES] = {0};
    for (size_t i = 0; i < r->count; i++) {
        sources[2 * i] = targets[2 * i + 1] = place[s->pairs[r->item[i]].a];
        targets[2 * i] = sources[2 * i + 1] = place[s->pairs[r->item[i]].b];
    }
    double times[SW_GRID_LIMIT];
    for (size_t b = 0; b < grid->beta_count; b++)
        times[b] = MAX(grid->beta[b] * c->scale, DBL_MIN);
    g_autoptr(sw_heat) heat =
        sw_heat_new(c->system, times, grid->beta_count, SW_NARROW_LANES, error);
    if (!heat || !sw_heat_columns(heat, sources, 0, targets, s->control, error))
        return false;
    for (size_t i = 0; i < r->count; i++) {
        sw_link *links = s->links + r->item[i] * sw_grid_cells(grid) + r->alpha * grid->beta_count;
        for (size_t b = 0; b < grid->beta_count; b++) {
            const double *x = sw_heat_panel(heat, b) + 2 * i;
            double overlap = sw_link_overlap(x, x + 1, c->graph->node_count, SW_NARROW_LANES);
            links[b] = (sw_link){sw_link_length(x[targets[2 * i] * SW_NARROW_LANES]),
                                 sw_link_jaccard(overlap)};
        }
    }
    return true;
}

static bool mix(void *data, size_t alpha, G_GNUC_UNUSED int worker, GError **error)
{
    search *s = data;
    s->mixtures[alpha] = sw_mixture_new(s->layers, s->grid->alpha[alpha], error);
    return s->mixtures[alpha] != NULL;
}

static void add_to_run(GArray *runs, size_t alpha, const sw_component *component, size_t item)
{
    for (guint i = 0; i < runs->len; i++) {
        run *r = &g_array_index(runs, run, i);
        if (r->component == component && r->count < PAIRS_A_RUN) {
            r->item[r->count++] = item;
            return;
        }
    }
    g_array_append_val(runs, ((run){alpha, 1, {item}, component}));
}

/* Fills the runs, and returns their estimated processor time. */
static double plan(const search *s, size_t count)
{
    for (size_t alpha = 0; alpha < s->grid->alpha_count; alpha++)
        for (size_t item = 0; item < count; item++) {
            uint32_t holder = sw_mixture_holder(s->mixtures[alpha], s->pairs[item]);
            if (holder != SW_NO_NODE)
                add_to_run(s->runs, alpha, &s->mixtures[alpha]->components[holder], item);
        }
    double longest = 0, seconds = 0;
    for (size_t b = 0; b < s->grid->beta_count; b++)
        longest = MAX(longest, s->grid->beta[b]);
    for (guint i = 0; i < s->runs->len; i++) {
        const sw_component *c = g_array_index(s->runs, run, i).component;
        seconds += sw_heat_seconds(c->system, longest * c->scale) / 3; /* the panel is narrow */
    }
    return seconds;
}

bool sw_links_find(const sw_layers *layers, const sw_grid *grid, const sw_pair *pairs, size_t count,
                   sw_link *links, const sw_control *control, GError **error)
{
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(run));
    search s = {layers, grid, pairs, links, control, runs, {0}};
    for (size_t i = 0; i < count * sw_grid_cells(grid); i++)
        links[i] = SW_UNLINKED;
    double mixing_seconds = 1e-7 * (double)(layers->edge_count * grid->alpha_count);
    bool ok = sw_control_admit(control, "mixing the layers", mixing_seconds, error) &&
              sw_control_run(control, &(sw_loop){NULL, grid->alpha_count, mix, NULL, &s}, error) &&
              sw_control_admit(control, "the pairs' kernels", plan(&s, count), error) &&
              sw_control_run(control, &(sw_loop){"pairs", runs->len, link_run, NULL, &s}, error);
    for (size_t alpha = 0; alpha < grid->alpha_count; alpha++)
        sw_mixture_free(s.mixtures[alpha]);
    return ok;
}
