#include "core/topology/links.h"

#include <float.h>

typedef struct {
    const sw_layers *layers;
    const sw_grid *grid;
    const sw_pair *pairs;
    size_t count;
    sw_link *links;
    const sw_control *control;
    sw_mixture *mixtures[SW_GRID_LIMIT];
} search;

/* The component of pair `i`, if no earlier pair lies in it; else NULL. */
static const sw_component *opened_by(const search *s, const sw_mixture *mixture, size_t i)
{
    uint32_t holder = sw_mixture_holder(mixture, s->pairs[i]);
    for (size_t earlier = 0; earlier < i; earlier++)
        if (sw_mixture_holder(mixture, s->pairs[earlier]) == holder)
            return NULL;
    return holder == SW_NO_NODE ? NULL : &mixture->components[holder];
}

/* Links pair `first` and the later ones in its component. Pair i has the lanes 2 i and 2 i + 1. */
static bool link_component(const search *s, size_t alpha, size_t first, GError **error)
{
    const sw_grid *grid = s->grid;
    const sw_mixture *mixture = s->mixtures[alpha];
    uint32_t holder = sw_mixture_holder(mixture, s->pairs[first]);
    const sw_component *c = &mixture->components[holder];
    uint32_t sources[SW_LANES] = {0}, targets[SW_LANES] = {0};
    for (size_t i = first; i < s->count; i++)
        if (sw_mixture_holder(mixture, s->pairs[i]) == holder) {
            sources[2 * i] = targets[2 * i + 1] = mixture->place[s->pairs[i].a];
            targets[2 * i] = sources[2 * i + 1] = mixture->place[s->pairs[i].b];
        }
    double times[SW_GRID_LIMIT];
    for (size_t b = 0; b < grid->beta_count; b++)
        times[b] = MAX(grid->beta[b] * c->scale, DBL_MIN);
    g_autoptr(sw_heat) heat = sw_heat_new(c->system, times, grid->beta_count, error);
    if (!heat || !sw_heat_columns(heat, sources, 0, targets, s->control, error))
        return false;
    for (size_t i = first; i < s->count; i++) {
        if (sw_mixture_holder(mixture, s->pairs[i]) != holder)
            continue;
        sw_link *links = s->links + i * sw_grid_cells(grid) + alpha * grid->beta_count;
        for (size_t b = 0; b < grid->beta_count; b++) {
            const double *x = sw_heat_panel(heat, b) + 2 * i;
            double overlap = sw_link_overlap(x, x + 1, c->graph->node_count, SW_LANES);
            links[b] =
                (sw_link){sw_link_length(x[targets[2 * i] * SW_LANES]), sw_link_jaccard(overlap)};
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

static bool link_mixture(void *data, size_t alpha, G_GNUC_UNUSED int worker, GError **error)
{
    const search *s = data;
    for (size_t i = 0; i < s->count; i++)
        if (opened_by(s, s->mixtures[alpha], i) && !link_component(s, alpha, i, error))
            return false;
    return true;
}

static double series_seconds(const search *s)
{
    double longest = 0, seconds = 0;
    for (size_t b = 0; b < s->grid->beta_count; b++)
        longest = MAX(longest, s->grid->beta[b]);
    for (size_t alpha = 0; alpha < s->grid->alpha_count; alpha++)
        for (size_t i = 0; i < s->count; i++) {
            const sw_component *c = opened_by(s, s->mixtures[alpha], i);
            seconds += c ? sw_heat_seconds(c->system, longest * c->scale) : 0;
        }
    return seconds;
}

bool sw_links_find(const sw_layers *layers, const sw_grid *grid, const sw_pair *pairs, size_t count,
                   sw_link *links, const sw_control *control, GError **error)
{
    search s = {layers, grid, pairs, count, links, control, {0}};
    for (size_t i = 0; i < count * sw_grid_cells(grid); i++)
        links[i] = SW_UNLINKED;
    double mixing_seconds = 1e-7 * (double)(layers->edge_count * grid->alpha_count);
    bool ok = sw_control_admit(control, "mixing the layers", mixing_seconds, error) &&
              sw_control_run(control, &(sw_loop){NULL, grid->alpha_count, mix, NULL, &s}, error) &&
              sw_control_admit(control, "the pairs' kernels", series_seconds(&s), error) &&
              sw_control_run(control,
                             &(sw_loop){"pairs", grid->alpha_count, link_mixture, NULL, &s}, error);
    for (size_t alpha = 0; alpha < grid->alpha_count; alpha++)
        sw_mixture_free(s.mixtures[alpha]);
    return ok;
}
