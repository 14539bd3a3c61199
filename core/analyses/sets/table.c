#include "core/analyses/sets/table.h"

#include "core/alloc.h"
#include "core/rows/select.h"

#include <string.h>

bool sw_groups_by_class(const sw_graph *graph, const sw_model *model, sw_groups *groups,
                        GError **error)
{
    const sw_model_options options = model ? model->options : (sw_model_options){0};
    size_t count = 0;
    g_autofree sw_keyed *nodes = sw_new(sw_keyed, 2 * (size_t)graph->node_count, error);
    *groups = (sw_groups){sw_new(uint32_t, graph->node_count, error), 0};
    if (!nodes || !groups->of)
        return false;
    for (uint32_t v = 0; v < graph->node_count; v++) {
        groups->of[v] = SW_NO_BIN;
        if (!model || sw_model_can_draw(model, v))
            nodes[count++] = (sw_keyed){v, options.stratum ? options.stratum[v] : 0};
    }
    if (options.stratum)
        sw_sort_keyed(nodes, count, nodes + count);
    for (const sw_keyed *v = nodes; v < nodes + count; v++) {
        groups->count += v == nodes || v->key != v[-1].key ||
                         sw_graph_degree(graph, v->id) != sw_graph_degree(graph, v[-1].id);
        groups->of[v->id] = (uint32_t)groups->count - 1;
    }
    return true;
}

static size_t count_members(const sw_members *sets, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += sets[i].count;
    return total;
}

size_t sw_set_table_bytes(const sw_members *sets, size_t count, size_t group_count)
{
    size_t each = 2 * (group_count + 1) * sizeof(double) + SW_CONTRIBUTORS * sizeof(sw_cell) +
                  sizeof(uint32_t);
    return count * each + count_members(sets, count) * sizeof(float);
}

sw_set_table sw_set_table_view(const void *block, size_t count, size_t group_count)
{
    sw_set_table table = {.sums = (double *)block};
    table.contributors = (sw_cell *)(table.sums + 2 * (group_count + 1) * count);
    table.contributor_counts = (uint32_t *)(table.contributors + SW_CONTRIBUTORS * count);
    table.own = (float *)(table.contributor_counts + count);
    return table;
}

typedef struct {
    sw_matrix *matrix;
    const sw_members *sets;
    size_t count;
    const sw_groups *groups;
    sw_set_table table;
    size_t *first_member; /* of each set, in table.own */
    sw_system *system;
    sw_solver *solver;
} job;

static void clear_job(job *j)
{
    sw_solver_free(j->solver);
    sw_system_free(j->system);
    g_free(j->first_member);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, clear_job)

/* `row` is R before the seeds' power of the degree; it is used up. */
static void tabulate(const job *j, size_t set, float *row, sw_selector *selector)
{
    const sw_graph *graph = j->matrix->graph;
    int power = j->matrix->measure->seed_power;
    for (size_t i = 0; i < j->sets[set].count; i++) {
        uint32_t v = j->sets[set].nodes[i];
        j->table.own[j->first_member[set] + i] = (float)(row[v] * sw_degree_power(graph, v, power));
        row[v] = 0;
    }
    size_t stride = 2 * j->count;
    double *sums = j->table.sums + set;
    for (size_t u = 0; u < graph->node_count;) {
        uint32_t group = j->groups->of[u];
        if (group == SW_NO_BIN) {
            row[u++] = 0;
            continue;
        }
        double a = 0, b = 0;
        for (; u < graph->node_count && j->groups->of[u] == group; u++) {
            double x = row[u] * sw_degree_power(graph, u, power);
            a += x;
            b += x * x;
        }
        sums[(group + 1) * stride] += a;
        sums[(group + 1) * stride + j->count] += b;
    }
    j->table.contributor_counts[set] = (uint32_t)sw_select_contributors(
        selector, row, power, SW_NO_NODE, j->table.contributors + set * SW_CONTRIBUTORS);
}

static bool solve_panel(void *data, size_t panel, int worker, GError **error)
{
    const job *j = data;
    const sw_graph *graph = j->matrix->graph;
    size_t first = panel * SW_LANES, lanes = MIN(SW_LANES, j->count - first), count = 0;
    g_autofree sw_pulse *pulses = sw_new(sw_pulse, count_members(j->sets + first, lanes), error);
    g_autoptr(sw_selector) selector = pulses ? sw_selector_new(graph, error) : NULL;
    if (!selector)
        return false;
    for (uint32_t lane = 0; lane < lanes; lane++)
        for (size_t i = 0; i < j->sets[first + lane].count; i++) {
            uint32_t v = j->sets[first + lane].nodes[i];
            pulses[count++] =
                (sw_pulse){v, lane, sw_degree_power(graph, v, j->matrix->measure->target_power)};
        }
    float *rows = sw_solver_rows(j->solver, worker, pulses, count, error);
    for (size_t lane = 0; rows && lane < lanes; lane++)
        tabulate(j, first + lane, rows + lane * sw_stride(graph->node_count), selector);
    return rows != NULL;
}

static bool solve_sets(job *j, GError **error)
{
    const sw_matrix *matrix = j->matrix;
    j->system = sw_system_new(matrix->graph, matrix->kernel, error);
    if (j->system)
        j->solver = sw_solver_new(j->system, SW_METHOD_AUTO, j->count, matrix->control, error);
    sw_loop loop = {"rows of gene sets", sw_stride(j->count) / SW_LANES, solve_panel, NULL, j};
    return j->solver && sw_control_run(matrix->control, &loop, error);
}

static bool add_rows(const job *j, size_t set, GError **error)
{
    const sw_graph *graph = j->matrix->graph;
    const sw_measure *measure = j->matrix->measure;
    size_t stride = sw_stride(graph->node_count), count = j->sets[set].count;
    g_autofree sw_seed *members = sw_new(sw_seed, count, error);
    g_autofree double *sum = sw_new(double, stride, error);
    g_autofree float *row = sw_new(float, stride, error);
    g_autoptr(sw_selector) selector = members && sum && row ? sw_selector_new(graph, error) : NULL;
    if (!selector)
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t v = j->sets[set].nodes[i];
        members[i] = (sw_seed){v, sw_degree_power(graph, v, measure->target_power) /
                                      sw_degree_power(graph, v, measure->seed_power)};
    }
    if (!sw_matrix_apply(j->matrix, members, count, sum, error))
        return false;
    for (size_t u = 0; u < stride; u++)
        row[u] = (float)sum[u];
    tabulate(j, set, row, selector);
    return true;
}

GBytes *sw_set_table_new(sw_matrix *matrix, const sw_members *sets, size_t count,
                         const sw_groups *groups, GError **error)
{
    size_t bytes = sw_set_table_bytes(sets, count, groups->count);
    g_autofree void *block = sw_alloc(bytes, 1, true, error);
    g_auto(job) j = {matrix, sets, count, groups,
                     .first_member = sw_new0(size_t, count + 1, error)};
    if (!block || !j.first_member)
        return NULL;
    j.table = sw_set_table_view(block, count, groups->count);
    for (size_t i = 0; i < count; i++)
        j.first_member[i + 1] = j.first_member[i] + sets[i].count;
    /* A panel of solves costs about as much as a thousand dense rows, or two single solves. */
    bool few = count <= 2 || (matrix->source == SW_SOURCE_DENSE && j.first_member[count] <= 1000);
    for (size_t i = 0; few && i < count; i++)
        if (sets[i].count && !add_rows(&j, i, error))
            return NULL;
    if (!few && !solve_sets(&j, error))
        return NULL;
    for (size_t i = 2 * count; i < 2 * (groups->count + 1) * count; i++)
        j.table.sums[i] += j.table.sums[i - 2 * count];
    return g_bytes_new_take(g_steal_pointer(&block), bytes);
}
