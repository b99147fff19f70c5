#include "partition/membership.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>

#include "base/matrix.h"
#include "fiedler/labels.h"
#include "partition/factors.h"
#include "partition/modularity.h"
#include "partition/pairs.h"

/* Where the factors do not explain everything, enough rows make any facet of a scale significant.
 * Two modules must then also differ by a little more than one variable's variance, as in Kaiser's
 * rule. Simulated questionnaires are divided equally well from 1 to 1.1. */
#define LEAST_CONTRAST 1.05
/* The level of the test that they explain everything. */
#define FIT_LEVEL 0.05
/* A factor of fewer variables explains any tie between them, so its fit shows nothing. */
enum { LEAST_FOR_FIT = 3 };
/* The prior odds of one module against any more. With these, chance divides about one in a hundred
 * simulated factors. */
#define ODDS_FOR_ONE 20
/* What a free parameter adds to a log likelihood by chance. */
#define CHANCE_GAIN 0.5
/* Of merging and moving. Further rounds change nothing in simulations. */
enum { MOST_ROUNDS = 4 };

/* Variables are numbered by their place among the block's members. */
typedef struct membership {
    const prc_scatters *groups;
    int count, modules;
    const int *members;
    double least_contrast;
    int *label, *size;
    const int *zeros;
    double *probability;
    double *correlation;
    double *between; /* the ties between modules */
    /* Count by modules: the log likelihood ratio of predicting a variable from a module's score,
     * and from its closest member. */
    double *by_score, *by_member;
    double *row;
    int *work;
    prc_factors fit;
} membership;

static void renumber(membership *m)
{
    m->modules = prc_labels_sort(m->count, m->label, m->work);
    memset(m->size, 0, (size_t)m->modules * sizeof *m->size);
    for (int a = 0; a < m->count; a++) {
        m->size[m->label[a]]++;
    }
}

/* The log odds of a factor for each label against one for all. Every way to deal the variables out
 * in these sizes is equally likely beforehand, which is the price of the search. With two factors,
 * `contrast` gets their mean contrast. */
static double odds_apart(membership *m, int count, const int *members, int factors,
                         const int *label, const int *size, double *contrast)
{
    const prc_scatters *groups = m->groups;
    double odds = -gsl_sf_lnfact((unsigned)count);
    for (int k = 0; k < factors; k++) {
        odds += gsl_sf_lnfact((unsigned)size[k]);
    }
    for (int g = 0; g < groups->count; g++) {
        double n = groups->n[g];
        prc_scatters_correlation(groups, g, count, members, m->correlation);
        odds -= prc_factors_fit(&m->fit, count, m->correlation, n, 1, m->zeros);
        odds += prc_factors_fit(&m->fit, count, m->correlation, n, factors, label) -
                CHANCE_GAIN * (double)prc_pair_count(factors);
        if (contrast) {
            *contrast += prc_factors_contrast(&m->fit) * n / prc_scatters_total(groups);
        }
    }
    return odds;
}

static bool are_distinct(membership *m, int first, int second)
{
    const int size[] = {m->size[first], m->size[second]};
    int count = 0, *members = m->work, *side = members + m->count;
    double contrast = 0;
    for (int a = 0; a < m->count; a++) {
        if (m->label[a] == first || m->label[a] == second) {
            side[count] = m->label[a] == second;
            members[count++] = m->members[a];
        }
    }
    return odds_apart(m, count, members, 2, side, size, &contrast) > 0 &&
           contrast > m->least_contrast;
}

/* The module with the most ties to this one for its degree, or -1. */
static int closest_module(const membership *m, int module)
{
    int best = -1;
    double most = 0;
    for (int other = 0; other < m->modules; other++) {
        const double *row = m->between + other * m->modules;
        double degree = 0;
        for (int k = 0; k < m->modules; k++) {
            degree += row[k];
        }
        if (other != module && m->size[other] > 0 && row[module] > most * degree) {
            most = row[module] / degree;
            best = other;
        }
    }
    return best;
}

static void merge(membership *m, int from, int into)
{
    for (int a = 0; a < m->count; a++) {
        m->label[a] = m->label[a] == from ? into : m->label[a];
    }
    m->size[into] += m->size[from];
    m->size[from] = 0;
}

static precisio_status merge_alike(prc_context *context, membership *m, const prc_modules *modules)
{
    precisio_status status = PRECISIO_OK;
    for (int before = m->modules + 1; m->modules > 1 && m->modules < before; renumber(m)) {
        before = m->modules;
        prc_gather(modules->p, modules->ties, m->count, m->members, m->correlation);
        prc_ties_between(m->count, m->correlation, m->modules, m->label, m->between);
        for (int module = m->modules - 1; module >= 0; module--) {
            int other = closest_module(m, module);
            if (other >= 0 && !are_distinct(m, module, other)) {
                merge(m, module, other);
            }
            PRC_TRY(prc_progress(context, 0));
        }
    }
done:
    return status;
}

/* Adds what one group says for each variable's place in each module. */
static void add_group(membership *m, int group)
{
    int count = m->count;
    double n = m->groups->n[group];
    prc_scatters_correlation(m->groups, group, count, m->members, m->correlation);
    if (isnan(prc_factors_fit(&m->fit, count, m->correlation, n, m->modules, m->label))) {
        return;
    }
    for (int a = 0; a < count; a++) {
        prc_factors_predict(&m->fit, a, m->row);
        for (int k = 0; k < m->modules; k++) {
            m->by_score[a * m->modules + k] += prc_information(m->row[k], n);
            m->row[k] = 0;
        }
        for (int b = 0; b < count; b++) {
            double size = b == a ? 0 : fabs(m->correlation[a * count + b]);
            m->row[m->label[b]] = size > m->row[m->label[b]] ? size : m->row[m->label[b]];
        }
        for (int k = 0; k < m->modules; k++) {
            m->by_member[a * m->modules + k] += prc_information(m->row[k], n);
        }
    }
}

/* Scores predict best where the modules are factors, and single members where they are parts of a
 * sparse network. */
static bool scores_predict_best(const membership *m)
{
    double lead = 0;
    for (int a = 0; a < m->count; a++) {
        int own = a * m->modules + m->label[a];
        lead += m->by_score[own] - m->by_member[own];
    }
    return lead > 0;
}

/* Gives a variable's likeliest module, and sets its probability. */
static int place_variable(membership *m, int a, bool by_score)
{
    const double *evidence = (by_score ? m->by_score : m->by_member) + a * m->modules;
    int best = m->label[a];
    double total = -INFINITY;
    for (int k = 0; k < m->modules; k++) {
        int others = m->size[k] - (k == m->label[a]);
        m->row[k] = others == 0 ? -INFINITY : evidence[k] - (by_score ? 0 : log(others));
        total = prc_log_add(total, m->row[k]);
    }
    for (int k = 0; k < m->modules; k++) {
        best = m->row[k] > m->row[best] ? k : best;
    }
    m->probability[a] = exp(m->row[best] - total);
    return best;
}

/* Gives whether any variable moved. */
static bool move_variables(membership *m)
{
    size_t cells = (size_t)m->count * (size_t)m->modules;
    int *next = m->work;
    memset(m->by_score, 0, cells * sizeof *m->by_score);
    memset(m->by_member, 0, cells * sizeof *m->by_member);
    for (int g = 0; g < m->groups->count; g++) {
        add_group(m, g);
    }
    const bool by_score = scores_predict_best(m);
    for (int a = 0; a < m->count; a++) {
        next[a] = place_variable(m, a, by_score);
    }
    bool moved = memcmp(next, m->label, (size_t)m->count * sizeof *next) != 0;
    memcpy(m->label, next, (size_t)m->count * sizeof *next);
    renumber(m);
    return moved;
}

static precisio_status merge_and_move(prc_context *context, membership *m,
                                      const prc_modules *modules)
{
    precisio_status status = PRECISIO_OK;
    bool moved = true;
    for (int round = 0; round < MOST_ROUNDS && moved; round++) {
        PRC_TRY(merge_alike(context, m, modules));
        moved = m->modules > 1 && move_variables(m);
    }
done:
    return status;
}

/* The likelihood ratio test of the modules' factors against free correlations, with Bartlett's
 * correction. False where the rows are too few for it. */
static bool factors_explain_all(membership *m)
{
    const int count = m->count;
    double deviance = 0, freedom = 0;
    for (int g = 0; g < m->groups->count; g++) {
        double n = m->groups->n[g], log_det = 0;
        if (n <= count || m->size[m->modules - 1] < LEAST_FOR_FIT) {
            return false;
        }
        prc_scatters_correlation(m->groups, g, count, m->members, m->correlation);
        double ratio = prc_factors_fit(&m->fit, count, m->correlation, n, m->modules, m->label);
        if (isnan(ratio) || !prc_matrix_cholesky(count, m->correlation, &log_det)) {
            return false;
        }
        deviance += (n - (2 * count + 5) / 6.0) * (-log_det - 2 * ratio / n);
        freedom += (double)(prc_pair_count(count) - prc_pair_count(m->modules)) - count;
    }
    return gsl_cdf_chisq_Q(deviance, freedom) > FIT_LEVEL;
}

static void start_membership(prc_pool *pool, const prc_modules *modules, membership *m)
{
    int count = m->count;
    m->label = PRC_NEW(pool, int, count);
    m->size = PRC_NEW(pool, int, count);
    m->zeros = PRC_NEW(pool, int, count);
    m->probability = PRC_NEW(pool, double, count);
    m->row = PRC_NEW(pool, double, count);
    m->work = PRC_NEW(pool, int, 3 * count + 1);
    if (pool->failed) {
        return;
    }
    for (int a = 0; a < count; a++) {
        while (modules->label[m->members[m->label[a]]] != modules->label[m->members[a]]) {
            m->label[a]++;
        }
    }
    renumber(m);
    m->between = PRC_NEW(pool, double, prc_square(m->modules));
    m->by_score = PRC_NEW(pool, double, (count * m->modules));
    m->by_member = PRC_NEW(pool, double, (count * m->modules));
    prc_factors_init(pool, count, m->modules, &m->fit);
}

precisio_status prc_membership_settle(prc_context *context, const prc_scatters *groups, int count,
                                      const int *members, double *scratch, prc_modules *modules)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    membership m = {.groups = groups, .count = count, .members = members};
    m.correlation = scratch;
    start_membership(&pool, modules, &m);
    PRC_TRY(PRC_CHECK(context, &pool));
    PRC_TRY(merge_and_move(context, &m, modules));
    if (m.modules > 1 && !factors_explain_all(&m)) {
        m.least_contrast = LEAST_CONTRAST;
        PRC_TRY(merge_and_move(context, &m, modules));
    }
    /* In a wide table, noise can make any two pieces of one factor look distinct. */
    const bool divided = m.modules > 1 && odds_apart(&m, count, members, m.modules, m.label, m.size,
                                                     NULL) > log(ODDS_FOR_ONE);
    for (int a = 0; a < count; a++) {
        modules->label[members[a]] = members[divided ? m.label[a] : 0];
        modules->probability[members[a]] = divided ? m.probability[a] : 1;
    }
done:
    prc_pool_free(&pool);
    return status;
}
