#include "core/null/tail/weights.h"

#include <string.h>

static void find_atoms(const sw_seed *seeds, size_t count, bool two_sided, sw_bin_weights *bin)
{
    bin->seed_count = (uint32_t)count;
    bin->atom_count = 0;
    if (count == 0)
        return;
    sw_atom *last = bin->atoms;
    *last = (sw_atom){seeds[0].weight, 1};
    if (seeds[0].weight == seeds[count - 1].weight)
        last->count = (double)count;
    else
        for (size_t at = 0, next; at + 1 < count; at = next) {
            size_t depth = two_sided ? MIN(at + 1, (count - at) * 2 / 3) : at + 1;
            next = MIN(at + MAX(1, depth * 3 / 5), count - 1);
            if (seeds[next].weight == last->weight) {
                last->count += (double)(next - at);
                continue;
            }
            sw_atom *upper = last++;
            *last = (sw_atom){seeds[next].weight, 0};
            for (size_t i = at + 1; i <= next; i++) {
                double share = (seeds[i].weight - last->weight) / (upper->weight - last->weight);
                upper->count += share;
                last->count += 1 - share;
            }
        }
    bin->atom_count = (uint32_t)(last - bin->atoms) + 1;
}

sw_weights sw_weights_of(const sw_model *model)
{
    sw_weights weights = {.model = model}, *w = &weights;
    w->laws = g_new(sw_law, 2 * model->bin_count);
    w->whole_laws = w->laws + model->bin_count;
    w->bins = g_new0(sw_bin_weights, model->bin_count);
    w->atoms = g_new(sw_atom, model->seed_count);
    w->remaining = g_new(sw_seed, model->seed_count);
    w->seed_held = g_new0(bool, model->seed_count);
    w->changed = g_new(uint32_t, model->bin_count);
    for (size_t i = 0; i < model->bin_count; i++) {
        const sw_bin *bin = &model->bins[i];
        const sw_seed *seeds = model->seeds + bin->first_seed;
        w->laws[i] = w->whole_laws[i] = sw_law_of(bin->size, seeds, bin->seed_count, NULL);
        w->bins[i].atoms = w->atoms + bin->first_seed;
        find_atoms(seeds, bin->seed_count, model->two_sided, &w->bins[i]);
    }
    double cubes = 0, squares = 0;
    for (const sw_seed *s = model->seeds; s < model->seeds + model->seed_count; s++) {
        w->sum += s->weight;
        cubes += s->weight * s->weight * s->weight;
        squares += s->weight * s->weight;
    }
    w->skew = cubes / squares;
    return weights;
}

void sw_weights_clear(sw_weights *w)
{
    g_free(w->laws);
    g_free(w->bins);
    g_free(w->atoms);
    g_free(w->remaining);
    g_free(w->seed_held);
    g_free(w->changed);
}

static void release(sw_weights *w)
{
    for (size_t i = 0; i < w->changed_count; i++) {
        const sw_bin *bin = &w->model->bins[w->changed[i]];
        sw_bin_weights *state = &w->bins[w->changed[i]];
        w->laws[w->changed[i]] = w->whole_laws[w->changed[i]];
        if (state->held_seeds) {
            memset(w->seed_held + bin->first_seed, 0, bin->seed_count);
            find_atoms(w->model->seeds + bin->first_seed, bin->seed_count, w->model->two_sided,
                       state);
        }
        state->held = state->held_seeds = 0;
    }
    w->changed_count = 0;
}

void sw_weights_hold(sw_weights *w, const uint32_t *nodes, size_t count)
{
    const sw_model *model = w->model;
    release(w);
    for (const uint32_t *v = nodes; v < nodes + count; v++) {
        uint32_t bin = model->bin_of[*v], seed = model->seed_of[*v];
        if (bin == SW_NO_BIN)
            continue;
        if (w->bins[bin].held++ == 0)
            w->changed[w->changed_count++] = bin;
        if (seed != SW_NO_NODE) {
            w->bins[bin].held_seeds++;
            w->seed_held[seed] = true;
        }
    }
    for (size_t i = 0; i < w->changed_count; i++) {
        const sw_bin *bin = &model->bins[w->changed[i]];
        sw_bin_weights *state = &w->bins[w->changed[i]];
        const sw_seed *seeds = model->seeds + bin->first_seed;
        if (state->held_seeds) {
            size_t kept = 0;
            for (size_t s = 0; s < bin->seed_count; s++)
                if (!w->seed_held[bin->first_seed + s])
                    w->remaining[kept++] = seeds[s];
            seeds = w->remaining;
            find_atoms(seeds, kept, model->two_sided, state);
        }
        w->laws[w->changed[i]] = sw_law_of(bin->size - state->held, seeds, state->seed_count, NULL);
    }
}
