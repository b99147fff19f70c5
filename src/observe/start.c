/* A likely state for the chains to start from, by stochastic EM with sparse regressions in place of
 * the precision matrix. Its stream is fixed, so the choices made here belong to the table. */
#include <string.h>

#include "base/matrix.h"
#include "observe/candidates.h"
#include "observe/latent.h"
#include "observe/neighbours.h"
#include "observe/panel/start.h"
#include "observe/products.h"
#include "observe/steps.h"

/* Rounds go on while the residual precisions rise by more than this over the root of the rows, on
 * average: a small part of their standard error. */
enum { FEWEST_ROUNDS = 4, MOST_ROUNDS = 40, FACTOR_TURNS = 3 };
static const double SETTLED = 0.1;

/* Rows get weights when their scales vary this much, as a squared coefficient of variation, and by
 * so many standard errors. The first is that of Student's law on 44 degrees of freedom. */
static const double HARMLESS_SPREAD = 0.05, CLEAR = 4;

/* This many of a table's variables show its weights as well as all would. */
enum { EXCERPT = 500 };

/* The dataset itself or, of a large one, evenly spaced variables with their scatter matrices. */
static void take_excerpt(prc_pool *pool, const prc_dataset *dataset, prc_dataset *excerpt)
{
    *excerpt = *dataset;
    if (!dataset->wide && dataset->p <= EXCERPT) {
        return;
    }
    const int p = excerpt->p = dataset->p < EXCERPT ? dataset->p : EXCERPT;
    excerpt->nominal_count = 0;
    excerpt->groups = PRC_NEW(pool, prc_group, dataset->group_count);
    for (int g = 0; excerpt->groups && g < dataset->group_count; g++) {
        const prc_group *whole = &dataset->groups[g];
        prc_group *part = &excerpt->groups[g];
        *part = (prc_group){p,
                            whole->rows,
                            whole->freedom,
                            whole->n,
                            PRC_NEW(pool, double, prc_square(p)),
                            .latent.residuals = PRC_NEW(pool, double, (size_t)whole->rows *p)};
        if (pool->failed) {
            return;
        }
        for (int j = 0; j < p; j++) {
            memcpy(prc_group_residuals(part, j),
                   prc_group_residuals(whole, (int)((int64_t)j * dataset->p / p)),
                   (size_t)whole->rows * sizeof(double));
        }
        prc_group_rescatter(part);
    }
}

typedef struct pilot {
    prc_context *context;
    prc_pool pool;
    prc_sparse_matrix regressions;
    prc_random random;
} pilot;

/* The first round takes the diagonal alone: totals that were fitted, and not yet drawn,
 * leave residuals that are singular, and so do rare items whose answers happen to agree. */
static precisio_status settle(pilot *s, prc_group *group)
{
    precisio_status status = PRECISIO_OK;
    prc_sparse_matrix *k = &s->regressions;
    double *work = PRC_NEW(&s->pool, double, prc_latent_work_size(group));
    PRC_TRY(PRC_CHECK(s->context, &s->pool));
    if (!prc_latent_needed(&group->latent) || group->latent.panel.rows > 0 || group->signal) {
        return status;
    }
    if (prc_group_is_wide(group) && group->latent.cells.count == 0) {
        /* Its K need not be definite, and drawn means could run away. Those fitted are right. */
        group->latent.predictors.blocks = group->latent.predictors.terms = 0;
    } else if (!group->latent.weights) {
        group->n = group->rows;
    }
    memset(k->first, 0, (group->p + 1) * sizeof *k->first);
    for (size_t j = 0; j < (size_t)group->p; j++) {
        const double squares = prc_group_squares(group, (int)j);
        k->diagonal[j] = squares > 0 ? group->freedom / squares : 1;
    }
    const double settled = SETTLED / sqrt(group->rows);
    double level = -INFINITY, before = -INFINITY;
    for (int round = 0; round < FEWEST_ROUNDS || (round < MOST_ROUNDS && level - before > settled);
         round++) {
        if (round > 0) {
            PRC_TRY(prc_neighbours_select(s->context, group, k));
        }
        prc_latent_draw(
            &(prc_observation){group, k, &s->random, work, true, group->hidden.held > 0});
        before = level;
        level = 0;
        for (int j = 0; j < group->p; j++) {
            level += log(k->diagonal[j]) / group->p;
        }
    }
done:
    return status;
}

/* Writes each row's mean squared error in the regressions. Returns the variance that normal rows
 * would give it, which is larger where the errors are correlated. A rare category is no far row, so
 * nominal variables do not count. */
static double measure_rows(const prc_sparse_matrix *k, const prc_dataset *excerpt,
                           const prc_group *group, double *errors, double *squares)
{
    const double p = fmax(k->p - excerpt->nominal_count, 1);
    double correlations = p;
    for (int j = 0; j < k->p; j++) {
        if (excerpt->nominal_count > 0 && excerpt->margins[j] == PRC_MARGIN_NOMINAL) {
            continue;
        }
        prc_sparse_matrix_combine(k, j, group->rows, group->latent.residuals, errors);
        for (int i = 0; i < group->rows; i++) {
            squares[i] += errors[i] * errors[i] / k->diagonal[j] / p;
        }
        for (size_t e = k->first[j]; e < k->first[j + 1]; e++) {
            correlations +=
                fmin(k->value[e] / k->diagonal[j] * k->value[e] / k->diagonal[k->column[e]], 1);
        }
    }
    return 2 * correlations / p / p;
}

/* Starts each row's weight at its posterior mean. */
static void weigh_rows(prc_group *group, double freedom, const double *squares)
{
    prc_latent *latent = &group->latent;
    latent->tails = freedom;
    for (int i = 0; i < group->rows; i++) {
        latent->roots[i] = sqrt((freedom + group->p) / (freedom + group->p * squares[i]));
    }
    for (int j = 0; j < group->p; j++) {
        for (int i = 0; i < group->rows; i++) {
            prc_group_residuals(group, j)[i] *= latent->roots[i];
        }
    }
    prc_group_rescatter(group);
}

static precisio_status choose_tails(pilot *s, bool forced, prc_dataset *dataset)
{
    precisio_status status = PRECISIO_OK;
    prc_dataset excerpt;
    double *squares[PRECISIO_MAX_GROUPS], excess = 0, expected = 0, rows = 0;
    take_excerpt(&s->pool, dataset, &excerpt);
    PRC_TRY(PRC_CHECK(s->context, &s->pool));
    prc_sparse_matrix k = s->regressions;
    k.p = excerpt.p;
    for (int g = 0; g < dataset->group_count; g++) {
        const prc_group *group = &excerpt.groups[g];
        double *errors = PRC_NEW(&s->pool, double, group->rows), sum = 0, sum_of_squares = 0;
        squares[g] = PRC_NEW(&s->pool, double, group->rows);
        PRC_TRY(PRC_CHECK(s->context, &s->pool));
        PRC_TRY(prc_neighbours_select(s->context, group, &k));
        const double normal = measure_rows(&k, &excerpt, group, errors, squares[g]);
        for (int i = 0; i < group->rows; i++) {
            sum += squares[g][i];
            sum_of_squares += squares[g][i] * squares[g][i];
        }
        excess += group->rows * (sum_of_squares * group->rows / (sum * sum) - 1 - normal);
        expected += group->rows * normal;
        rows += group->rows;
    }
    excess /= rows;
    expected /= rows;
    /* The error is that of a chi-squared variable's sample variance. */
    const double error = expected * sqrt((2 + 6 * expected) / rows);
    const double spread = fmax(excess / (1 + expected), HARMLESS_SPREAD);
    const bool heavy = forced || (spread > HARMLESS_SPREAD && excess > CLEAR * error);
    for (int g = 0; heavy && g < dataset->group_count; g++) {
        weigh_rows(&dataset->groups[g], 4 + 2 / spread, squares[g]);
    }
done:
    return status;
}

static precisio_status settle_all(pilot *s, prc_dataset *dataset)
{
    precisio_status status = PRECISIO_OK;
    for (int g = 0; g < dataset->group_count && status == PRECISIO_OK; g++) {
        status = settle(s, &dataset->groups[g]);
    }
    return status;
}

/* A wide table's cells were first drawn as if there were no factors, which weakens these and leaves
 * the rest of them in the network. So the two are found in turns. */
static precisio_status hold_factors(pilot *s, prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status;
    const int count = dataset->group_count;
    bool drawn = false;
    for (int g = 0; g < count; g++) {
        drawn |= dataset->wide && prc_latent_is_drawn(&dataset->groups[g]);
    }
    PRC_TRY(prc_hidden_hold(s->context, pool, count, dataset->groups));
    for (int turn = 0; drawn && turn < FACTOR_TURNS; turn++) {
        PRC_TRY(settle_all(s, dataset));
        for (int g = 0; g < count; g++) {
            prc_hidden_release(&dataset->groups[g]);
        }
        PRC_TRY(prc_hidden_hold(s->context, pool, count, dataset->groups));
    }
done:
    return status;
}

static precisio_status score_all(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status = PRECISIO_OK;
    for (int g = 0; dataset->wide && g < dataset->group_count && status == PRECISIO_OK; g++) {
        if (dataset->groups[g].latent.cells.counted > 0) {
            status = prc_scores_take(sheet, pool, &dataset->rows[g], &dataset->groups[g]);
        }
    }
    return status;
}

static int count_items(const prc_dataset *dataset)
{
    int items = 0;
    for (int j = 0; j < dataset->p; j++) {
        items +=
            dataset->margins[j] == PRC_MARGIN_BINARY || dataset->margins[j] == PRC_MARGIN_ORDINAL;
    }
    return items;
}

/* Gives each group its scatter matrix or, in a wide table, no candidates yet. */
static precisio_status open_groups(prc_context *context, prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status = PRECISIO_OK;
    for (int g = 0; g < dataset->group_count; g++) {
        prc_group *group = &dataset->groups[g];
        if (group->latent.panel.rows > 0) {
            PRC_TRY(prc_panel_settle(context, pool, group));
        }
        if (dataset->wide) {
            prc_candidates_none(pool, group);
        } else {
            group->scatter = PRC_NEW(pool, double, prc_square(group->p));
            PRC_TRY(prc_rows_find_unseen(context, pool, &dataset->rows[g], group));
            prc_group_rescatter(group);
        }
        PRC_TRY(PRC_CHECK(context, pool));
    }
done:
    return status;
}

static precisio_status find_candidates(prc_context *context, prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status =
        prc_candidates_find(context, pool, &dataset->known, dataset->group_count, dataset->groups);
    for (int g = 0; g < dataset->group_count && status == PRECISIO_OK; g++) {
        status = prc_rows_find_unseen(context, pool, &dataset->rows[g], &dataset->groups[g]);
    }
    return status;
}

/* Weights come before factors, since one far row would pass for a factor. */
precisio_status prc_groups_start(const prc_sheet *sheet, prc_pool *pool,
                                 const prc_observing *observing, prc_dataset *dataset)
{
    precisio_status status;
    const int p = dataset->p, items = count_items(dataset), count = dataset->group_count;
    const bool forced = observing->tails == PRC_TAILS_HEAVY;
    pilot s = {.context = sheet->context};
    prc_random_seed(&s.random, 1);
    prc_sparse_matrix_new(&s.pool, p, (size_t)p * PRC_MOST_NEIGHBOURS, &s.regressions);
    PRC_TRY(score_all(sheet, pool, dataset));
    PRC_TRY(open_groups(s.context, pool, dataset));
    PRC_TRY(settle_all(&s, dataset));
    if (forced ||
        (observing->tails == PRC_TAILS_AUTO && 2 * (items + dataset->nominal_count) <= p)) {
        PRC_TRY(choose_tails(&s, forced, dataset));
    }
    PRC_TRY(prc_hidden_allow(s.context, observing->hidden, items, count, dataset->groups));
    if ((dataset->wide || observing->held) && dataset->groups->hidden.misfit) {
        PRC_TRY(hold_factors(&s, pool, dataset));
        PRC_TRY(score_all(sheet, pool, dataset));
    }
    if (dataset->groups->hidden.nuisance > 0 && observing->hidden != 0) {
        PRC_TRY(prc_row_labels_take(sheet, pool, &dataset->row_labels));
    }
    if (dataset->groups->latent.tails > 0) {
        prc_note(s.context, "Gave each row a weight%s, so that far rows count for less.",
                 forced ? "" : ", since the rows have heavy tails");
    }
    if (dataset->wide) {
        PRC_TRY(find_candidates(s.context, pool, dataset));
    }
    if (dataset->wide || dataset->groups->latent.tails > 0) {
        PRC_TRY(settle_all(&s, dataset));
    }
    for (prc_group *g = dataset->groups; g < dataset->groups + dataset->group_count; g++) {
        g->latent.rows = dataset->wide || prc_latent_needed(&g->latent) ? g->rows : 0;
        PRC_TRY(dataset->wide ? prc_products_new(s.context, pool, g) : PRECISIO_OK);
    }
done:
    prc_pool_free(&s.pool);
    return status;
}
