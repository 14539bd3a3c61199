#include "core/null/tail/tail.h"

#include "core/null/tail/rest.h"
#include "core/rows/select.h"
#include "core/vector/null.h"

#include <math.h>

enum {
    FINEST_STEPS = 256, /* from the least score to the observed one */
    SPAN_LIMIT = 2 * FINEST_STEPS + SW_LANES,
    MARGIN = SPAN_LIMIT + SW_LANES,
    FEW_SEEDS = 5, /* with fewer, no one bin's part of the rest is small */
};

/* How closely the tail is looked at. A contributor joins the rest if it cannot move the score by
 * `fold` of the way to the observed one. */
typedef struct {
    size_t steps;
    double fold;
} resolution;

static const resolution COARSE = {48, 1.0 / 8}, FINE = {112, 1.0 / 16},
                        FINER = {FINEST_STEPS, 1.0 / 40}, FINEST = {FINEST_STEPS, 0};

/* Below this z a target gets a quick look first, which is final if it gives a p above this. */
static const double QUICK_Z = 6, QUICK_P = 0.012;

/* Calls are decided between these, so there a second, finer pass wins back some caution. */
static const double DECISIVE_LOW_P = 1e-7, DECISIVE_HIGH_P = 0.003;

/* A bin's listed contributors. */
typedef struct {
    uint32_t listed, last; /* how many, and the smallest; see `previous` */
    double a, b;           /* their sum and sum of squares */
    double level;          /* what they jump from */
} bin_state;

struct sw_tail {
    const sw_model *model;
    sw_weights weights;

    /* Of the target in hand: */
    bin_state *bins;
    const sw_cell *cells;
    uint32_t touched[SW_CONTRIBUTORS], previous[SW_CONTRIBUTORS];
    size_t touched_count, listed_end;
    sw_tap taps[SW_CONTRIBUTORS];
    double lattice[2][MARGIN + SPAN_LIMIT + MARGIN];
};

sw_tail *sw_tail_new(const sw_model *model)
{
    sw_tail *t = g_new0(sw_tail, 1);
    t->model = model;
    t->weights = sw_weights_of(model);
    t->bins = g_new0(bin_state, model->bin_count);
    for (size_t j = 0; j < MARGIN; j++)
        t->lattice[0][j] = t->lattice[1][j] = 1;
    return t;
}

void sw_tail_free(sw_tail *tail)
{
    if (!tail)
        return;
    sw_weights_clear(&tail->weights);
    g_free(tail->bins);
    g_free(tail);
}

const sw_law *sw_tail_hold(sw_tail *tail, const uint32_t *nodes, size_t count)
{
    sw_weights_hold(&tail->weights, nodes, count);
    return tail->weights.laws;
}

/* The target with its sign turned so that the upper tail is wanted. */
typedef struct {
    double sign, observed, sd;
    sw_rest rest;
} shape;

/* What a member gives the target on average. Where a kernel is flat, only what a contributor has
 * above this moves the score. */
static double usual_entry(const sw_tail *t, const sw_target *target)
{
    return t->model->two_sided ? 0 : target->mean / t->weights.sum;
}

static double jump_of(double entry, double usual)
{
    return MAX(entry - usual, entry / 4);
}

/* A score so low that little is lost by counting from there. */
static double origin_of(const sw_tail *t, const sw_target *target)
{
    return t->model->two_sided ? target->mean : MAX(0, target->mean - 5 * sqrt(target->variance));
}

/* Contributors that can move the score by `least` jump; the others join the rest. */
static void list_contributors(sw_tail *t, const sw_target *target, double least)
{
    for (size_t i = 0; i < t->touched_count; i++)
        t->bins[t->touched[i]].listed = 0;
    t->touched_count = 0;
    t->cells = target->contributors;
    uint32_t i = 0;
    for (; i < target->contributor_count && t->cells[i].value >= least; i++) {
        uint32_t index = t->model->bin_of[t->cells[i].node];
        if (index == SW_NO_BIN || t->weights.laws[index].variance == 0)
            continue;
        bin_state *bin = &t->bins[index];
        if (bin->listed++ == 0) {
            t->touched[t->touched_count++] = index;
            bin->a = bin->b = 0;
        }
        double x = t->cells[i].value;
        bin->a += x;
        bin->b += x * x;
        t->previous[i] = bin->last;
        bin->last = i;
    }
    t->listed_end = i;
}

/* With each listed contributor lowered to its bin's level, the moments that remain are the rest's.
 */
static shape find_shape(sw_tail *t, const sw_target *target, double fold)
{
    shape s = {.sign = t->model->two_sided && target->observed < target->mean ? -1 : 1,
               .sd = sqrt(target->variance)};
    s.observed = s.sign * target->observed;
    bool complete = target->contributor_count < SW_CONTRIBUTORS;
    double reach = fabs(target->observed - origin_of(t, target)), common = usual_entry(t, target);
    double negligible = MIN(reach * fold, s.sd * MIN(0.5, 5 * s.sd / reach));
    list_contributors(t, target, fold == 0 ? 0 : common + negligible);
    size_t next = MIN(t->listed_end, SW_CONTRIBUTORS - 1);
    double ceiling = complete ? 0 : t->cells[next].value;

    double mean = target->mean, variance = target->variance;
    for (size_t i = 0; i < t->touched_count; i++) {
        bin_state *bin = &t->bins[t->touched[i]];
        const sw_law *law = &t->weights.laws[t->touched[i]];
        const sw_span *span = &target->spans[t->touched[i]];
        double running = span->high[target->column + target->stride];
        double a = span->high[target->column] - span->low[target->column];
        double b = running - span->low[target->column + target->stride];
        double others = law->size - bin->listed, spread = 0;
        bin->level = t->cells[bin->last].value;
        double sum = bin->level * law->size;
        if (others > 0) {
            double left = CLAMP(a - bin->a, 0, others * ceiling), usual = left / others;
            double squares = CLAMP(b - bin->b, left * usual, left * ceiling);
            /* A lone seed on a contributor leaves its bin nothing else, yet the rest would still
             * vary. From a low level it can only add, so p errs upwards. */
            double lowered = t->model->seed_count < FEW_SEEDS || fold == 0
                                 ? usual
                                 : 3 * sqrt((squares - left * usual) / others);
            bin->level =
                t->weights.bins[t->touched[i]].seed_count > 1 ? usual : MAX(usual - lowered, 0);
            sum = left + bin->level * bin->listed;
            spread = squares + bin->level * bin->level * bin->listed - sum * sum * law->reciprocal;
        }
        mean -= (a - sum) * law->mean;
        variance -= (sw_spread(a, b, law->reciprocal, running) - spread) * law->variance;
    }
    s.rest = sw_rest_of(&t->weights, s.sign, mean, complete ? 0 : variance,
                        jump_of(ceiling, common), 1e-9 * s.sd);
    return s;
}

/* Point `at` of `span` stands for the observed score, less a tolerance. */
typedef struct {
    double step, threshold;
    size_t at, span;
} lattice;

/* Splitting a jump between two points blurs it. So the step is fitted to the largest jump that was
 * observed, and what the others lose by rounding down is forgiven: an exact tie stays a tie. */
static void fit_to_seeds(const sw_tail *t, const shape *s, lattice *l)
{
    double forgiven = 0, jumps = 0;
    bool fitted = false;
    for (size_t i = 0; i < t->listed_end; i++) {
        uint32_t node = t->cells[i].node, seed = t->model->seed_of[node];
        if (seed == SW_NO_NODE || t->weights.laws[t->model->bin_of[node]].variance == 0)
            continue;
        double jump = s->sign * t->model->seeds[seed].weight *
                      (t->cells[i].value - t->bins[t->model->bin_of[node]].level);
        double steps = jump / l->step;
        jumps += jump;
        if (!fitted && steps >= 8)
            l->step = jump / floor(steps);
        else
            forgiven += steps - floor(steps);
        fitted = true;
    }
    /* The rest is smooth where the truth moves in jumps: half of one is forgiven too. */
    double excess = s->observed - jumps - s->rest.mean;
    if (t->model->two_sided && t->model->seed_count < FEW_SEEDS) /* a few jumps may also cancel */
        excess = fabs(excess) + s->rest.sd;
    l->threshold =
        s->observed - (0.25 + MIN(forgiven, 2)) * l->step - CLAMP(excess, 0, s->rest.jump) / 2;
}

/* Adds one jump to the lattice in `in`, and returns where the result is. */
typedef struct {
    sw_tail *tail;
    size_t span, current, tap_count;
    double sure, moved; /* of the jump in hand: the chance of passing the end, and of any move */
    double short_of;    /* the chance that no jump that only passes the end has happened */
    double passed;
} convolution;

static void add_tap(convolution *c, double steps, double chance)
{
    if (steps <= -(double)c->span)
        return;
    c->moved += chance;
    if (steps >= (double)c->span) {
        c->sure += chance;
        return;
    }
    int whole = (int)(steps + MARGIN) - MARGIN;
    double next = chance * (steps - whole);
    c->tail->taps[c->tap_count++] = (sw_tap){whole, chance - next, next};
}

static void finish_jump(convolution *c)
{
    if (c->tap_count) {
        double *in = c->tail->lattice[c->current] + MARGIN;
        c->current = !c->current;
        for (size_t j = 0; c->tail->model->two_sided && j < c->span; j++)
            in[c->span + j] = in[c->span - 1]; /* no tail rises */
        SW_VECTOR(sw_null_convolve)
        (c->span, in, c->sure, MAX(1 - c->moved, 0), c->tail->taps, c->tap_count,
         c->tail->lattice[c->current] + MARGIN);
    } else {
        c->passed += c->short_of * c->sure;
        c->short_of *= 1 - c->sure;
    }
    c->tap_count = 0;
    c->sure = c->moved = 0;
}

static double convolve(sw_tail *t, const sw_target *target, resolution r)
{
    const shape found = find_shape(t, target, r.fold), *s = &found;
    size_t steps = r.steps;
    double least = sw_rest_floor(&s->rest), above = 0;
    if (t->model->two_sided) {
        above = MAX(fabs(s->observed - s->rest.mean), s->sd);
        least = MIN(least, s->observed) - above;
    }
    if (s->observed - least <= 1e-6 * s->sd)
        return 1;
    lattice l = {.step = (s->observed - least) / (double)(steps - 1), .at = steps - 1};
    l.span = sw_stride(steps + (size_t)(above / l.step));
    fit_to_seeds(t, s, &l);
    sw_rest_fill(&s->rest, s->observed, l.span, l.threshold - (double)l.at * l.step, l.step,
                 t->lattice[0] + MARGIN);

    convolution c = {.tail = t, .span = l.span, .short_of = 1};
    for (size_t i = 0; i < t->touched_count; i++) {
        const bin_state *bin = &t->bins[t->touched[i]];
        const sw_bin_weights *drawn = &t->weights.bins[t->touched[i]];
        double each = t->weights.laws[t->touched[i]].reciprocal;
        for (uint32_t left = bin->listed, k = bin->last; left > 0; left--, k = t->previous[k]) {
            double unit_steps = s->sign * (t->cells[k].value - bin->level) / l.step;
            for (const sw_atom *w = drawn->atoms; w < drawn->atoms + drawn->atom_count; w++)
                add_tap(&c, unit_steps * w->weight, each * w->count);
            if (drawn->seed_count > 1 || left == 1) /* one seed can be on one contributor only */
                finish_jump(&c);
        }
    }
    double p = c.passed + c.short_of * t->lattice[c.current][MARGIN + l.at];
    if (p < 1e-30) /* beyond float, the rest alone still reaches the end now and then */
        p += sw_rest_far_tail(&s->rest, l.threshold);
    return t->model->two_sided ? 2 * p : p;
}

/* A first look with every contributor as a Poisson jump, which needs no bookkeeping by bin. Such a
 * jump can happen twice, so p errs upwards; where that would matter there is no answer: -1. */
static double glance(sw_tail *t, const sw_target *target)
{
    enum { ROOM = 4 * SW_CONTRIBUTORS };
    if (t->model->two_sided)
        return -1;
    double origin = origin_of(t, target), common = usual_entry(t, target);
    double step = (target->observed - origin) / SW_GLANCE_STEPS, per_step = 1 / step;
    float size[ROOM], rate[ROOM];
    double mean = 0, variance = 0, twice = 0;
    size_t count = 0, i = 0;
    for (const sw_cell *cell = target->contributors;
         i < SW_CONTRIBUTORS - 1 && cell->value > common + 4 * step; i++, cell++) {
        uint32_t index = t->model->bin_of[cell->node];
        if (index == SW_NO_BIN)
            continue;
        const sw_bin_weights *bin = &t->weights.bins[index];
        if (count + bin->atom_count > ROOM)
            return -1;
        for (const sw_atom *w = bin->atoms; w < bin->atoms + bin->atom_count; w++) {
            double jump = (cell->value - common) * w->weight,
                   chance = w->count * t->weights.laws[index].reciprocal;
            mean += chance * jump;
            variance += chance * jump * jump;
            twice += jump > 6 * step && jump < SW_GLANCE_STEPS * step ? chance * chance / 2 : 0;
            size[count] = (float)(jump * per_step);
            rate[count++] = (float)chance;
        }
    }
    if (variance > 1.25 * target->variance || (origin > 0 && target->mean - mean < origin))
        return -1;
    sw_rest rest = sw_rest_of(&t->weights, 1, target->mean - mean, target->variance - variance,
                              jump_of(target->contributors[i].value, common), 1e-9 * step);
    double tail[SW_GLANCE_STEPS]; /* point j stands for j steps, so one step is forgiven */
    sw_rest_fill(&rest, target->observed, SW_GLANCE_STEPS, origin, step, tail);
    double p = SW_VECTOR(sw_null_poisson_tail)(size, rate, count, tail);
    return twice > p / 3 ? -1 : p;
}

static double look_ever_closer(sw_tail *t, const sw_target *target, double z)
{
    double p = fabs(z) < QUICK_Z ? glance(t, target) : 0;
    if (p >= QUICK_P)
        return p;
    if (p < 0 && (p = convolve(t, target, COARSE)) >= 2 * QUICK_P)
        return p;
    p = convolve(t, target, FINE);
    return p > DECISIVE_LOW_P && p < DECISIVE_HIGH_P ? convolve(t, target, FINER) : p;
}

/* The score and the contributors are computed apart, so an error in either could break a tie. The
 * score is taken to be as little extreme as its error and the rounding of floats allow. */
static sw_target forgive(sw_target target, bool two_sided)
{
    double error = target.error + SW_TIE * fabs(target.observed);
    double deviation = target.observed - target.mean;
    target.observed -= two_sided ? CLAMP(deviation, -error, error) : error;
    return target;
}

double sw_tail_p(sw_tail *tail, const sw_target *target)
{
    const sw_target forgiven = forgive(*target, tail->model->two_sided);
    target = &forgiven;

    sw_tail_hold(tail, target->held, target->held_count);
    double z = (target->observed - target->mean) / sqrt(target->variance), p = 1;
    bool small = tail->model->graph->node_count <= SW_SMALL_NETWORK ||
                 target->contributor_count < SW_CONTRIBUTORS;
    if (small)
        p = convolve(tail, target, FINEST);
    else if (z > 0 || tail->model->two_sided)
        p = look_ever_closer(tail, target, z);
    return CLAMP(p, SW_LEAST_P, sw_tail_bound(z, tail->model->two_sided));
}
