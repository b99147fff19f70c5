#include "partition/modules.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "fiedler/labels.h"
#include "partition/dimensions.h"
#include "partition/linkage.h"
#include "partition/modularity.h"

/* The ridge, as a share of the largest eigenvalue that noise would give (Marchenko and Pastur
 * 1967). */
static const double RIDGE = 0.5;
/* The larger a graph, the more modularity fuses its small modules (Fortunato and Barthelemy 2007).
 * So the resolution is 1 for this many variables, and rises as their fourth root, up to the most.
 */
static const double PLAIN_SIZE = 8, MOST_RESOLUTION = 1.5;

/* Adds n times the product of each pair's correlation and partial correlation, in which no sign is
 * left to cancel between groups. */
static bool add_ties(const prc_scatters *groups, int group, double *inverse, double *scale,
                     double *ties)
{
    int p = groups->p;
    const double *scatter = groups->scatter[group];
    double n = groups->n[group], edge = 1 + sqrt(p / fmax(n, 1));
    prc_scatters_correlation(groups, group, p, NULL, inverse);
    for (int i = 0; i < p; i++) {
        inverse[i * p + i] += RIDGE * edge * edge;
    }
    if (!prc_matrix_invert(p, inverse, inverse, NULL)) {
        return false;
    }
    for (int i = 0; i < p; i++) {
        scale[i] = scatter[i * p + i] > 0 ? 1 / sqrt(scatter[i * p + i] * inverse[i * p + i]) : 0;
        for (int j = 0; j < i; j++) {
            ties[i * p + j] -= n * inverse[i * p + j] * scatter[i * p + j] * scale[i] * scale[j];
        }
    }
    return true;
}

static precisio_status fill_ties(prc_context *context, const prc_scatters *groups, const int *block,
                                 double *scratch, prc_modules *modules)
{
    precisio_status status = PRECISIO_OK;
    int p = groups->p;
    for (int g = 0; g < groups->count; g++) {
        if (!add_ties(groups, g, scratch, modules->probability, modules->ties)) {
            return PRC_REFUSE(context, PRC_NOT_A_COVARIANCE);
        }
        PRC_TRY(prc_progress(context, (g + 1.0) / (groups->count + 1)));
    }
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < i; j++) {
            double *tie = &modules->ties[i * p + j];
            *tie = block[i] == block[j] && *tie > 0 ? sqrt(*tie) : 0;
        }
    }
    prc_matrix_mirror(p, modules->ties);
done:
    return status;
}

/* A tie is on the scale of a standard score. A variable's ties to a module, less those that their
 * degrees give, serve as the log odds of its place there. `work` holds 3 count. */
static void weigh_places(prc_modules *modules, int count, const int *members, const int *label,
                         double *work)
{
    double *degree = work, *volume = degree + count, *gain = volume + count, total = DBL_MIN;
    memset(work, 0, 2 * (size_t)count * sizeof *work);
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < count; b++) {
            degree[a] += modules->ties[members[a] * modules->p + members[b]];
        }
        volume[label[a]] += degree[a];
        total += degree[a];
    }
    for (int a = 0; a < count; a++) {
        memset(gain, 0, (size_t)count * sizeof *gain);
        for (int b = 0; b < count; b++) {
            gain[label[b]] += modules->ties[members[a] * modules->p + members[b]] -
                              (b != a) * degree[a] * degree[b] / total;
        }
        double odds = 1;
        for (int k = 0; k < count; k++) {
            odds += k != label[a] && volume[k] > 0 ? exp(gain[k] - gain[label[a]]) : 0;
        }
        modules->probability[members[a]] = 1 / odds;
    }
}

precisio_status prc_modules_find(prc_context *context, prc_pool *pool, const prc_scatters *groups,
                                 const int *block, prc_modules *modules)
{
    precisio_status status = PRECISIO_OK;
    prc_pool own = {0};
    int p = groups->p;
    *modules = (prc_modules){.p = p,
                             .label = PRC_NEW(pool, int, p),
                             .probability = PRC_NEW(pool, double, p),
                             .ties = PRC_NEW(pool, double, prc_square(p))};
    double *scratch = PRC_NEW(&own, double, prc_square(p));
    double *work = PRC_NEW(&own, double, 3 * p);
    int *members = PRC_NEW(&own, int, 3 * p + 1), *label = PRC_NEW(&own, int, p);
    block = block ? block : PRC_NEW(&own, int, p);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(PRC_CHECK(context, &own));
    prc_stage(context, "finding modules");
    PRC_TRY(fill_ties(context, groups, block, scratch, modules));
    PRC_TRY(prc_modularity_climb(context, p, modules->ties,
                                 fmin(pow(p / PLAIN_SIZE, 0.25), MOST_RESOLUTION), modules->label));
    for (int b = 0, count = 0; (count = prc_labels_members(p, block, b, members)) > 0; b++) {
        for (int a = 0; a < count;
             a++) { /* each module is named by the place of its first member */
            label[a] = 0;
            while (modules->label[members[label[a]]] != modules->label[members[a]]) {
                label[a]++;
            }
        }
        PRC_TRY(prc_dimensions_join(context, groups, count, members, scratch, label));
        weigh_places(modules, count, members, label, work);
        for (int a = 0; a < count; a++) {
            modules->label[members[a]] = members[label[a]];
        }
    }
    modules->count = prc_labels_sort(p, modules->label, members);
done:
    prc_pool_free(&own);
    return status;
}

/* Ties for their ends' degrees, scaled to below one. A shared module and a shared block each add
 * one, so both are branches of the hierarchy. */
static void fill_closeness(const prc_modules *modules, const int *block, double *degree,
                           double *closeness)
{
    int p = modules->p;
    double largest = DBL_MIN;
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < p; j++) {
            degree[i] += modules->ties[i * p + j];
        }
        for (int j = 0; j < i; j++) {
            double tie = modules->ties[i * p + j];
            closeness[i * p + j] = tie > 0 ? tie / (degree[i] * degree[j]) : 0;
            largest = closeness[i * p + j] > largest ? closeness[i * p + j] : largest;
        }
    }
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < i; j++) {
            closeness[i * p + j] = closeness[i * p + j] / (2 * largest) + (block[i] == block[j]) +
                                   (modules->label[i] == modules->label[j]);
        }
    }
    prc_matrix_mirror(p, closeness);
}

precisio_status prc_modules_cut(prc_context *context, const prc_modules *modules, const int *block,
                                int count, int *label)
{
    prc_pool pool = {0};
    prc_hierarchy hierarchy;
    int p = modules->p;
    double *closeness = PRC_NEW(&pool, double, prc_square(p)), *degree = PRC_NEW(&pool, double, p);
    int *work = PRC_NEW(&pool, int, 3 * p + 1);
    prc_hierarchy_init(&pool, p, &hierarchy);
    precisio_status status = PRC_CHECK(context, &pool);
    if (status == PRECISIO_OK) {
        fill_closeness(modules, block, degree, closeness);
        prc_hierarchy_join(&hierarchy, false, p, closeness);
        prc_hierarchy_cut(&hierarchy, p, count, label);
        prc_labels_sort(p, label, work);
    }
    prc_pool_free(&pool);
    return status;
}
