/* How many hidden factors a table needs, where they start, and which label each follows.
 *
 * A principal component is a factor if many variables are predicted better by it than by their own
 * neighbours, and better than by any one variable. A chain fails the first test, and a hub the
 * second. */
#include <string.h>

#include "base/eigen.h"
#include "base/matrix.h"
#include "base/moments.h"
#include "base/phrase.h"
#include "base/vector.h"
#include "observe/neighbours.h"
#include "observe/steps.h"

/* Unasked, there is at most one factor for so many rows of the smallest group, and as many
 * variables. The search ends after so many components in a row have failed. */
enum { ROWS_PER_FACTOR = 6, MOST_CHOSEN = 15, MOST_FAILURES = 2 };

/* No variable counts for more than this many loadings' cost, so a factor must help at least one
 * variable in so many. */
static const double MOST_GAIN = 5;

/* What the weak edges that regressions miss can add to a component's mean gain, and what chance can
 * add times the root of p. Sparse graphs with no factor stay below both. */
static const double MARGIN = 0.7, SMALL_TABLE_MARGIN = 9;

/* By this share of that cost it must beat the variable that is most like it. The component of a hub
 * gains nothing on the hub, and that of the weakest factor to be found gains about twice this. */
static const double LEAST_LEAD = 0.25;

/* Its eigenvalue must also be this many times the largest that noise would have. */
static const double ABOVE_NOISE = 1.25;

/* A factor follows a column that explains this share of its variance, beyond chance, with at least
 * so many rows for each label. */
static const double LEAST_EXPLAINED = 0.3;
enum { ROWS_PER_LABEL = 4 };

/* The groups' scatter matrices added up, and its leading eigenvectors. */
typedef struct components {
    prc_group pooled;
    int count;
    double *values, *vectors, *products;
} components;

static precisio_status find_components(prc_context *context, prc_pool *pool,
                                       const prc_dataset *dataset, components *c)
{
    precisio_status status;
    const size_t p = (size_t)dataset->p;
    prc_group *pooled = &c->pooled;
    *pooled = (prc_group){.p = dataset->p, .scatter = PRC_NEW(pool, double, p *p)};
    double *copy = PRC_NEW(pool, double, p *p), *units = PRC_NEW(pool, double, p);
    c->values = PRC_NEW(pool, double, c->count);
    c->vectors = PRC_NEW(pool, double, p * c->count);
    c->products = PRC_NEW(pool, double, p * c->count);
    PRC_TRY(PRC_CHECK(context, pool));
    for (const prc_group *g = dataset->groups; g < dataset->groups + dataset->group_count; g++) {
        prc_vector()->axpy(p * p, 1, g->scatter, pooled->scatter);
        pooled->n += g->n;
        pooled->freedom += g->freedom;
    }
    for (size_t j = 0; j < p; j++) { /* so that the variables' units play no part */
        units[j] = sqrt(pooled->scatter[j * p + j] / pooled->n);
    }
    prc_matrix_rescale(dataset->p, pooled->scatter, units, -1, copy);
    PRC_TRY(prc_eigen_leading(context, dataset->p, copy, c->count, c->values, c->vectors));
    for (size_t k = 0; k < (size_t)c->count; k++) {
        double *vector = c->vectors + k * p, sum = 0;
        for (size_t j = 0; j < p; j++) {
            sum += vector[j];
        }
        for (size_t j = 0; j < p; j++) { /* most ties are then positive */
            vector[j] *= (sum < 0 ? -1 : 1) / units[j];
            c->products[k * p + j] = c->values[k] * vector[j] * units[j] * units[j];
        }
    }
done:
    return status;
}

/* The mean gain in deviance that a factor must bring. The first term is what the leading component
 * of pure noise brings, at Marchenko and Pastur's edge. */
static double loading_cost(int p, double n)
{
    const double root = sqrt(p / n), noise = (root + 2) / (root + 1);
    return noise * noise + MARGIN + SMALL_TABLE_MARGIN / sqrt(p);
}

static double mean_gain(size_t p, const double *without, const double *with, double cost)
{
    double gain = 0;
    for (size_t j = 0; j < p; j++) {
        gain += fmax(fmin(without[j] - with[j], MOST_GAIN * cost), -MOST_GAIN * cost) / p;
    }
    return gain;
}

/* The deviances with the last of the sums replaced by the variable that is most like it. */
static precisio_status score_rival(prc_context *context, prc_pool *pool, const components *c,
                                   int count, double *deviances)
{
    const size_t p = (size_t)c->pooled.p, last = (count - 1) * p;
    double *weights = prc_pool_copy(pool, c->vectors, count * p, sizeof(double));
    double *products = prc_pool_copy(pool, c->products, count * p, sizeof(double));
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    double *weight = weights + last, *product = products + last;
    size_t rival = 0;
    for (size_t j = 0; j < p; j++) {
        rival = weight[j] * product[j] > weight[rival] * product[rival] ? j : rival;
    }
    memset(weight, 0, p * sizeof *weight);
    weight[rival] = 1;
    memcpy(product, c->pooled.scatter + rival * p, p * sizeof *product);
    return prc_neighbours_score(context, &c->pooled, &(prc_sums){count, weights, products},
                                deviances);
}

/* Moves the components that pass to the front, and counts them. */
static precisio_status keep_needed(prc_context *context, prc_pool *pool, components *c)
{
    precisio_status status;
    const size_t p = (size_t)c->pooled.p;
    const double cost = loading_cost(c->pooled.p, c->pooled.freedom);
    double *without = PRC_NEW(pool, double, p), *with = PRC_NEW(pool, double, p);
    double *rival = PRC_NEW(pool, double, p);
    prc_sums sums = {0, c->vectors, c->products};
    const double edge = pow(1 + sqrt((double)p / c->pooled.freedom), 2);
    double rest = c->pooled.n * (double)p; /* of the variance */
    int kept = 0;
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(prc_neighbours_score(context, &c->pooled, &sums, without));
    for (int k = 0, failures = 0; k < c->count && failures < MOST_FAILURES; k++) {
        c->values[kept] = c->values[k];
        memmove(c->vectors + kept * p, c->vectors + k * p, p * sizeof(double));
        memmove(c->products + kept * p, c->products + k * p, p * sizeof(double));
        sums.count = kept + 1;
        bool passes = c->values[kept] > ABOVE_NOISE * edge * rest / (double)(p - kept);
        if (passes) {
            PRC_TRY(prc_neighbours_score(context, &c->pooled, &sums, with));
            passes = mean_gain(p, without, with, cost) > cost;
        }
        if (passes) {
            PRC_TRY(score_rival(context, pool, c, sums.count, rival));
            passes = mean_gain(p, rival, with, cost) > LEAST_LEAD * cost;
        }
        failures = passes ? 0 : failures + 1;
        if (passes) {
            rest -= c->values[kept];
            memcpy(without, with, p * sizeof *with);
            kept++;
        }
    }
    c->count = kept;
done:
    return status;
}

/* Moves the components out of the group's residuals and into its factors. `sources` are the
 * variables that they are made of. */
static void start_factors(prc_pool *pool, const components *c, const int *sources, prc_group *group)
{
    const prc_vector_kernels *vector = prc_vector();
    const size_t p = (size_t)group->p, rows = (size_t)group->rows, count = (size_t)c->count;
    prc_factors *factors = &group->latent.factors;
    *factors = (prc_factors){.count = c->count,
                             .scores = PRC_NEW(pool, double, count *rows),
                             .anchors = PRC_NEW(pool, double, count *rows),
                             .loadings = PRC_NEW(pool, double, count *p),
                             .centres = PRC_NEW(pool, double, count *p),
                             .means = PRC_NEW(pool, double, count),
                             .variances = PRC_NEW(pool, double, count)};
    for (size_t f = 0; f < count && !pool->failed; f++) {
        double *scores = factors->scores + f * rows, *anchor = factors->anchors + f * rows;
        for (int j = 0; j < c->pooled.p; j++) {
            vector->axpy(rows, c->vectors[f * c->pooled.p + j],
                         prc_group_residuals(group, sources[j]), scores);
        }
        const double squares = vector->dot(rows, scores, scores), unit = sqrt(squares / rows);
        for (int j = 0; j < group->p; j++) {
            const double slope = vector->dot(rows, scores, prc_group_residuals(group, j)) / squares;
            vector->axpy(rows, -slope, scores, prc_group_residuals(group, j));
            factors->loadings[f * p + j] = slope * unit;
        }
        for (size_t i = 0; i < rows; i++) {
            anchor[i] = scores[i] /= unit * group->latent.roots[i];
        }
        prc_center(group->rows, anchor);
        for (const double *earlier = factors->anchors; earlier < anchor; earlier += rows) {
            vector->axpy(rows, -vector->dot(rows, earlier, anchor), earlier, anchor);
        }
        const double length = prc_norm(group->rows, anchor);
        for (size_t i = 0; i < rows; i++) {
            anchor[i] /= length;
        }
    }
    prc_group_rescatter(group);
}

precisio_status prc_hidden_start(prc_context *context, prc_pool *pool, int count,
                                 prc_dataset *dataset)
{
    precisio_status status = PRECISIO_OK;
    prc_pool scratch = {0};
    double room = dataset->p;
    for (int g = 0; g < dataset->group_count; g++) {
        room = fmin(room, dataset->groups[g].freedom);
    }
    if (count > room / 2) {
        return PRC_REFUSE(context,
                          "--hidden is %d, but it can be at most half the variables and half the "
                          "rows of a group: give at most %d",
                          count, (int)(room / 2));
    }
    components c = {.count = count >= 0 ? count : (int)fmin(room / ROWS_PER_FACTOR, MOST_CHOSEN)};
    if (c.count <= 0) {
        return status;
    }
    prc_dataset excerpt;
    prc_dataset_excerpt(&scratch, dataset, &excerpt);
    int *sources = PRC_NEW(&scratch, int, excerpt.p);
    PRC_TRY(PRC_CHECK(context, &scratch));
    for (int j = 0; j < excerpt.p; j++) {
        sources[j] = prc_excerpt_source(dataset, &excerpt, j);
    }
    PRC_TRY(find_components(context, &scratch, &excerpt, &c));
    if (count < 0) {
        PRC_TRY(keep_needed(context, &scratch, &c));
    }
    for (int g = 0; c.count > 0 && g < dataset->group_count; g++) {
        start_factors(pool, &c, sources, &dataset->groups[g]);
    }
    status = PRC_CHECK(context, pool);
done:
    prc_pool_free(&scratch);
    return status;
}

/* The adjusted share of a factor's variance that lies between the labels. `sums` holds two numbers
 * for each label. */
static double share_explained(const prc_dataset *dataset, const prc_levels *levels, size_t factor,
                              double *sums)
{
    double *sizes = sums + levels->count, rows = 0, sum = 0, squares = 0, between = 0;
    memset(sums, 0, 2 * (size_t)levels->count * sizeof *sums);
    for (int g = 0; g < dataset->group_count; g++) {
        const prc_rows *own = &dataset->rows[g];
        const double *anchor = dataset->groups[g].latent.factors.anchors + factor * own->count;
        for (int i = 0; i < own->count; i++) {
            const int label = levels->of_row[own->origin[i]];
            const double score = anchor[i] * sqrt(own->count);
            if (label >= 0) {
                sums[label] += score, sizes[label]++;
                sum += score, squares += score * score, rows++;
            }
        }
    }
    for (int label = 0; label < levels->count; label++) {
        between += sizes[label] > 0 ? sums[label] * sums[label] / sizes[label] : 0;
    }
    const double unexplained = (squares - between) / (squares - sum * sum / rows);
    return rows < ROWS_PER_LABEL * levels->count
               ? 0
               : 1 - unexplained * (rows - 1) / (rows - levels->count);
}

precisio_status prc_hidden_name(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status;
    const int count = prc_dataset_hidden(dataset);
    double best[PRC_MOST_HIDDEN] = {0}, *sums = PRC_NEW(sheet->pool, double, 2 * sheet->rows);
    dataset->followed = PRC_NEW(pool, const char *, count);
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (int j = 0; count > 0 && j < sheet->width; j++) {
        const prc_sheet_column *column = &sheet->columns[j];
        prc_levels levels;
        if ((column->content == PRC_MEASURES && !(column->uses & PRC_DROPPED)) ||
            (column->uses & (PRC_KEPT | PRC_GROUPS | PRC_ADJUSTS))) {
            continue;
        }
        PRC_TRY(prc_sheet_levels(sheet, column, &levels));
        for (int f = 0; levels.count > 1 && f < count; f++) {
            const double share = share_explained(dataset, &levels, (size_t)f, sums);
            if (share > fmax(best[f], LEAST_EXPLAINED)) {
                best[f] = share;
                dataset->followed[f] = prc_phrase(pool, "%s", column->name);
            }
        }
    }
done:
    return status;
}
