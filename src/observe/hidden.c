/* Where a table's hidden factors start, and which label each follows. */
#include <string.h>

#include "base/matrix.h"
#include "base/moments.h"
#include "base/phrase.h"
#include "base/vector.h"
#include "observe/factor_search.h"
#include "observe/steps.h"

/* Unasked, there is at most one factor for so many rows of the smallest group, and as many
 * variables. */
enum { ROWS_PER_FACTOR = 3, MOST_CHOSEN = 15 };

/* A factor follows a column that explains this share of its variance, beyond chance, with at least
 * so many rows for each label. */
static const double LEAST_EXPLAINED = 0.3;
enum { ROWS_PER_LABEL = 4 };

/* Weighted sums of some variables, which stand for the factors. */
typedef struct components {
    int count, p;
    int *sources;    /* those variables */
    double *weights; /* p for each sum */
} components;

/* In the groups' scatter matrices, added up. */
static precisio_status find_components(prc_context *context, prc_pool *pool,
                                       const prc_dataset *dataset, bool forced, components *c)
{
    prc_dataset excerpt;
    prc_dataset_excerpt(pool, dataset, &excerpt);
    const int p = c->p = excerpt.p;
    prc_group pooled = {.p = p, .scatter = PRC_NEW(pool, double, prc_square(p))};
    c->sources = PRC_NEW(pool, int, p);
    c->weights = PRC_NEW(pool, double, (size_t)p * c->count);
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    for (int j = 0; j < p; j++) {
        c->sources[j] = prc_excerpt_source(dataset, &excerpt, j);
    }
    for (const prc_group *g = excerpt.groups; g < excerpt.groups + excerpt.group_count; g++) {
        prc_vector()->axpy(prc_square(p), 1, g->scatter, pooled.scatter);
        pooled.n += g->n;
        pooled.freedom += g->freedom;
    }
    return prc_factor_search(context, &pooled, forced, &c->count, c->weights);
}

/* Moves the components out of the group's residuals and into its factors. */
static void start_factors(prc_pool *pool, const components *c, prc_group *group)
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
        for (int j = 0; j < c->p; j++) {
            vector->axpy(rows, c->weights[f * c->p + j], prc_group_residuals(group, c->sources[j]),
                         scores);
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
    PRC_TRY(find_components(context, &scratch, dataset, count > 0, &c));
    for (int g = 0; c.count > 0 && g < dataset->group_count; g++) {
        start_factors(pool, &c, &dataset->groups[g]);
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
