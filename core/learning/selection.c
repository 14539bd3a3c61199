#include "core/learning/selection.h"

#include "core/alloc.h"

#include <math.h>

enum { SCREENED_ROWS = 8192, MOMENTS = SW_WIDTH * SW_WIDTH };

typedef enum { UNTRIED, TRIED, SPENT } standing;

/* The examples lie fold after fold, and a fold's screened rows come first. */
typedef struct {
    const sw_classifier *classifier;
    size_t rows, folds, features, step;
    size_t start[SW_MAX_INNER_FOLDS + 1];
    sw_stretch screened[SW_MAX_INNER_FOLDS];
    uint32_t *row;
    uint8_t *label;
    float *target;        /* the label less 1/2 */
    float *x;             /* [feature][row], standardised */
    float *sums;          /* of the chosen features: [row][lane], or for the nearest mean [row] */
    float *trial, *score; /* out of fold: of the last trial, and of the chosen features */
    int32_t *lanes;       /* of the last trial, fold after fold */
    double *moments;      /* of each fold, and then of all but one */
    double *misfit;       /* each feature's screening result; less is better */
    uint32_t *order;
    uint8_t *standing;
    sw_keyed *scratch;
} search;

static void search_clear(search *s)
{
    void *arrays[] = {s->lanes, s->target,  s->row,    s->label, s->x,        s->sums,   s->trial,
                      s->score, s->moments, s->misfit, s->order, s->standing, s->scratch};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_free(arrays[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(search, search_clear)

static bool allocate(search *s, GError **error)
{
    s->row = sw_new(uint32_t, s->rows, error);
    s->label = sw_new(uint8_t, s->rows, error);
    s->target = sw_new0(float, s->rows + SW_SCREEN_SLACK, error);
    s->x = sw_new(float, s->rows * s->features + SW_SCREEN_SLACK, error);
    s->sums = sw_new0(float, s->rows *SW_WIDTH, error);
    s->lanes = sw_new(int32_t, sw_hidden_words(s->rows + s->folds), error);
    s->trial = sw_new(float, s->rows, error);
    s->score = sw_new0(float, s->rows + SW_SCREEN_SLACK, error);
    s->moments = sw_new(double, (s->folds + 1) * MOMENTS, error);
    s->misfit = sw_new(double, s->features, error);
    s->order = sw_new(uint32_t, s->features, error);
    s->standing = sw_new(uint8_t, s->features, error);
    s->scratch = sw_new(sw_keyed, 2 * s->rows, error);
    if (s->x)
        memset(s->x + s->rows * s->features, 0, SW_SCREEN_SLACK * sizeof(float));
    return s->scratch != NULL;
}

/* Rows rise within each part, so that a column is read in order. */
static void arrange(search *s, const sw_example *examples)
{
    sw_keyed *keyed = s->scratch;
    for (uint32_t i = 0; i < s->rows; i++)
        keyed[i] = (sw_keyed){i, examples[i].row};
    sw_sort_keyed(keyed, s->rows, keyed + s->rows);
    for (size_t part = 0, at = 0; part < 2 * s->folds; part++) {
        for (size_t i = 0; i < s->rows; i++) {
            sw_example example = examples[keyed[i].id];
            if (2u * example.fold + (keyed[i].id >= SCREENED_ROWS) == part) {
                s->row[at] = example.row;
                s->target[at] = (float)example.label - 0.5f;
                s->label[at++] = example.label;
            }
        }
        if (part % 2)
            s->start[part / 2 + 1] = at;
        else
            s->screened[part / 2] = (sw_stretch){s->start[part / 2], at};
    }
}

static const float *values_of(const search *s, size_t feature)
{
    return s->x + feature * s->rows;
}

/* What a narrow network leaves unexplained that sees only the present score and the feature. */
static double screen_network(const search *s, const float *x)
{
    sw_screen screen = {s->classifier->narrow_weights, s->score, s->target, s->screened, s->folds};
    _Alignas(64) double moments[SW_NARROW_WIDTH * SW_NARROW_WIDTH];
    SW_VECTOR(sw_screen_moments)(&screen, x, moments);
    return SW_VECTOR(sw_hidden_solve)(SW_NARROW_UNITS, moments, NULL);
}

/* The difference of the labels' means, over all rows but those of [from, to). */
static float mean_gap(const search *s, const float *x, size_t from, size_t to)
{
    float all = 0, of_ones = 0, ones = 0;
    const size_t parts[2][2] = {{0, from}, {to, s->rows}};
    for (size_t p = 0; p < 2; p++)
#pragma omp simd reduction(+ : all, of_ones, ones)
        for (size_t r = parts[p][0]; r < parts[p][1]; r++) {
            all += x[r];
            of_ones += x[r] * s->label[r];
            ones += s->label[r];
        }
    return of_ones / ones - (all - of_ones) / ((float)(s->rows - (to - from)) - ones);
}

/* Less the distance of the labels' mean scores, in standard deviations, with the feature added. */
static double screen_means(const search *s, const float *x)
{
    float gap = mean_gap(s, x, 0, 0), squares = 0;
#pragma omp simd reduction(+ : squares)
    for (size_t r = 0; r < s->rows; r++) {
        s->trial[r] = s->sums[r] + gap * x[r];
        squares += s->trial[r] * s->trial[r];
    }
    return squares > 0 ? -mean_gap(s, s->trial, 0, 0) / sqrtf(squares) : 0;
}

static void try_network(const search *s, const float *x)
{
    sw_hidden layer = {s->sums, SW_WIDTH, 1, &x, s->classifier->weights[s->step]};
    memset(s->moments, 0, s->folds * MOMENTS * sizeof(double));
    int32_t *lanes[SW_MAX_INNER_FOLDS + 1] = {s->lanes};
    for (size_t f = 0; f < s->folds; f++) {
        size_t from = s->start[f], to = s->start[f + 1];
        double *own = s->moments + f * MOMENTS;
        SW_VECTOR(sw_hidden_activate)(&layer, s->label, from, to, lanes[f], own);
        lanes[f + 1] = lanes[f] + sw_hidden_words(to - from);
    }
    double *others = s->moments + s->folds * MOMENTS;
    for (size_t f = 0; f < s->folds; f++) {
        SW_VECTOR(sw_hidden_pool)(s->moments, s->folds, f, others);
        float output[SW_WIDTH];
        SW_VECTOR(sw_hidden_solve)(SW_UNITS, others, output);
        size_t rows = s->start[f + 1] - s->start[f];
        SW_VECTOR(sw_hidden_score)(lanes[f], rows, output, s->trial + s->start[f]);
    }
}

static void try_means(const search *s, const float *x)
{
    for (size_t f = 0; f < s->folds; f++) {
        float gap = mean_gap(s, x, s->start[f], s->start[f + 1]);
        for (size_t r = s->start[f]; r < s->start[f + 1]; r++)
            s->trial[r] = s->sums[r] + gap * x[r];
    }
}

/* The mean AUC of the folds with the feature added. Their scores are left in `trial`. */
static double try_feature(const search *s, size_t feature)
{
    (s->classifier->kind == SW_NEAREST_MEAN ? try_means : try_network)(s, values_of(s, feature));
    double sum = 0;
    for (size_t f = 0; f < s->folds; f++)
        sum += sw_auc(s->trial + s->start[f], s->label + s->start[f], s->start[f + 1] - s->start[f],
                      s->scratch);
    return sum / (double)s->folds;
}

/* Puts the shortlist first in `order`. Half of it is the best of the screen, and half the best that
 * were never tried, so that near copies of one feature cannot fill it step after step. */
static bool make_shortlist(search *s, size_t wanted, size_t *count, GError **error)
{
    size_t open = 0;
    for (uint32_t feature = 0; feature < s->features; feature++)
        if (s->standing[feature] != SPENT) {
            s->order[open++] = feature;
            s->misfit[feature] =
                (s->classifier->kind == SW_NEAREST_MEAN ? screen_means
                                                        : screen_network)(s, values_of(s, feature));
        }
    if (!sw_sort_ids(s->order, open, open, s->misfit, NULL, NULL, error))
        return false;
    *count = MIN(wanted, open);
    for (size_t i = (*count + 1) / 2, place = i; i < open && place < *count; i++)
        if (s->standing[s->order[i]] == UNTRIED) {
            uint32_t feature = s->order[i];
            memmove(s->order + place + 1, s->order + place, (i - place) * sizeof(uint32_t));
            s->order[place++] = feature;
        }
    return true;
}

static void adopt(search *s, sw_choice *choice)
{
    const float *x = values_of(s, choice->column), *weights = s->classifier->weights[s->step];
    if (s->classifier->kind == SW_NEAREST_MEAN) {
        memcpy(s->sums, s->score, s->rows * sizeof(float));
    } else {
        for (size_t r = 0; r < s->rows; r++)
            for (size_t lane = 0; lane < SW_WIDTH; lane++)
                s->sums[r * SW_WIDTH + lane] += x[r] * weights[lane];
        for (uint32_t r = 0; r < s->rows; r++)
            s->row[r] = r;
        memcpy(s->trial, s->score, s->rows * sizeof(float));
        sw_column_standardise(&(sw_column){.values = s->trial, .ceiling = INFINITY}, s->row,
                              s->rows, s->score);
    }
    choice->higher = sw_auc(x, s->label, s->rows, s->scratch) >= 0.5;
    s->standing[choice->column] = SPENT;
    s->step++;
}

static sw_choice best_of(search *s, size_t count)
{
    sw_choice best = {.auc = -1};
    for (size_t i = 0; i < count; i++) {
        double auc = try_feature(s, s->order[i]);
        s->standing[s->order[i]] = TRIED;
        if (auc > best.auc) {
            best = (sw_choice){.column = s->order[i], .auc = auc};
            memcpy(s->score, s->trial, s->rows * sizeof(float));
        }
    }
    return best;
}

bool sw_select_features(const sw_selector *selector, sw_columns features, const GArray *examples,
                        size_t folds, sw_selection *selection, GError **error)
{
    g_auto(search) s = {.classifier = selector->classifier,
                        .rows = examples->len,
                        .folds = folds,
                        .features = features.count};
    if (!allocate(&s, error))
        return false;
    arrange(&s, (const sw_example *)examples->data);
    for (size_t c = 0; c < s.features; c++) {
        sw_scale scale =
            sw_column_standardise(&features.columns[c], s.row, s.rows, s.x + c * s.rows);
        s.standing[c] = scale.gain > 0 ? UNTRIED : SPENT;
    }
    for (size_t r = 0; s.classifier->kind == SW_RANDOM_NETWORK && r < s.rows; r++)
        memcpy(s.sums + r * SW_WIDTH, s.classifier->bias, sizeof s.classifier->bias);

    *selection = (sw_selection){0};
    while (s.step < selector->most && s.step - selection->kept < selector->patience) {
        size_t count;
        if (!make_shortlist(&s, selector->shortlist, &count, error))
            return false;
        if (count == 0)
            break;
        sw_choice *choice = &selection->choice[selection->steps++];
        *choice = best_of(&s, count);
        adopt(&s, choice);
        if (!selection->kept || choice->auc > selection->choice[selection->kept - 1].auc)
            selection->kept = selection->steps;
    }
    return true;
}
