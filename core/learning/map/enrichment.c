#include "core/learning/map/enrichment.h"

#include "core/analyses/sets/overlap.h"
#include "core/null/tail/tail.h"

#include <math.h>

/* From k up, where k is above the mean and the terms fall. */
static double far_tail(double k, double n, double chance)
{
    double first = sw_log_choose(n, k) + k * log(chance) + (n - k) * log1p(-chance);
    double sum = 0, term = 1;
    while (term > 1e-17 * sum) {
        sum += term;
        term *= (n - k) / (k + 1) * chance / (1 - chance);
        k++;
    }
    return sum * exp(first);
}

double sw_binomial_p(size_t successes, size_t trials, double chance)
{
    if (successes == 0 || chance >= 1)
        return 1;
    double k = (double)successes, n = (double)trials;
    double p = k > n * chance ? far_tail(k, n, chance) : 1 - far_tail(n - k + 1, n, 1 - chance);
    return CLAMP(p, SW_LEAST_P, 1);
}

static void judge(sw_enrichment *e, size_t in_class, size_t points, size_t tests)
{
    double share = (double)in_class / (double)points;
    double both = (double)e->members, cluster_only = (double)(e->size - e->members);
    double class_only = (double)(in_class - e->members);
    double neither = (double)(points - e->size) - class_only;
    e->expected = share * (double)e->size;
    e->log_odds = log((both + 0.5) * (neither + 0.5) / ((cluster_only + 0.5) * (class_only + 0.5)));
    e->p = sw_binomial_p(e->members, e->size, share);
    e->corrected_p = MIN(1, e->p * (double)tests);
    e->enriched = e->corrected_p < 0.01 && e->log_odds > 1;
}

static int by_cluster(const void *a, const void *b)
{
    uint32_t x = ((const sw_enrichment *)a)->cluster, y = ((const sw_enrichment *)b)->cluster;
    return (x > y) - (x < y);
}

GArray *sw_enrichment_test(const sw_clustering *c, const sw_class *classes, size_t class_count)
{
    GArray *found = g_array_new(false, false, sizeof(sw_enrichment));
    g_autofree size_t *size = g_new0(size_t, c->cluster_count);
    for (size_t i = 0; i < c->count; i++)
        size[c->cluster[i]]++;
    for (uint32_t class = 0; class < class_count; class ++) {
        g_autofree size_t *members = g_new0(size_t, c->cluster_count);
        size_t in_class = 0;
        for (size_t i = 0, place = 0; i < c->count; i++)
            if (sw_class_reaches(&classes[class], c->rows[i], &place)) {
                members[c->cluster[i]]++;
                in_class++;
            }
        for (uint32_t cluster = 0; cluster < c->cluster_count; cluster++)
            if (members[cluster]) {
                sw_enrichment e = {.cluster = cluster,
                                   .class = class,
                                   .size = size[cluster],
                                   .members = members[cluster]};
                judge(&e, in_class, c->count, c->cluster_count * class_count);
                g_array_append_val(found, e);
            }
    }
    g_array_sort(found, by_cluster); /* which is stable */
    return found;
}
