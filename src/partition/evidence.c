#include "partition/evidence.h"

#include <math.h>

#include <gsl/gsl_sf_gamma.h>

#include "base/matrix.h"
#include "base/vector.h"
#include "partition/eigenvector.h"
#include "partition/order.h"
#include "partition/trees.h"

/* A model this far behind the best cannot catch up when a few variables come or go. */
#define HOPELESS 40.0

/* With fewer rows for each variable, the smallest eigenvalues are mostly noise. */
#define ROWS_FOR_FULL_RANK 2

/* The dense model's prior rows, as so many for each variable and so many more. The others then
 * explain about a quarter, a half, three quarters and nearly all of a variable. */
static const double PRIOR_ROWS[PRC_STRENGTHS][2] = {{3, 0}, {1, 0}, {0.3, 1}, {0, 1}};

/* The factor's priors on the Fisher transforms of its loadings: from weak and nearly equal to
 * strong and varied. One is used only if it lies so many standard errors from zero. */
static const prc_strength LOADINGS[PRC_STRENGTHS] = {
    {0.5, 0.1}, {0.6, 0.2}, {0.85, 0.3}, {1.3, 0.6}};
#define VISIBLE_ERRORS 2.5
/* No variable starts as the factor or becomes it, which would make the likelihood unbounded. */
#define MOST_FIRST_LOADING 0.7
#define MOST_LOADING 0.995
/* EM for the loadings ends when a step adds this little to the log likelihood. */
#define SETTLED 0.02
#define MOST_STEPS 50
/* So many unique variances can be multiplied without underflow. */
#define SAFE_FACTORS 64

/* The priors on the weights of a sum, relative to equal ones: nearly equal, and varied. */
enum { SUM_STRENGTHS = 2 };
static const prc_strength SUM_WEIGHTS[SUM_STRENGTHS] = {{1, 0.1}, {0.9, 0.4}};
/* A sum with more variance than this does not stand out from the others, as Laplace's method needs.
 */
#define MOST_SUM_VARIANCE 0.7

/* The mean degree that a sparse graph has beyond its spanning tree. */
static const double FURTHER_DEGREES[PRC_STRENGTHS] = {0.7, 1.5, 3, 6};
/* A graph with a larger share of all edges is left to the dense model. */
#define MOST_DENSITY 0.6
/* The rows that it takes, over log p, to tell an edge from the strongest chance correlation. */
#define ROWS_FOR_EDGES 4
/* A running product is moved into a sum of logarithms before it leaves this range. */
#define SAFE_PRODUCT 1e30

/* The spread of a chain's correlations, as a share of their mean, for the first order and then the
 * second: nearly equal, and varied. */
static const double CHAIN_SPREADS[PRC_STRENGTHS] = {0.05, 0.3, 0.05, 0.3};
/* Their mean is taken as at least so many standard errors, or noise would pass for a weak chain. */
#define LEAST_CHAIN_ERRORS 3
/* The chance that a step has the other sign, in a chain whose steps share one. */
#define ODD_SIGN 0.01
/* In a shorter chain the second order joins nearly every pair. */
#define LEAST_FOR_SECOND_ORDER 5

/* A model writes the log Bayes factor at each strength whose bit is set in `wanted`, or leaves it
 * at minus infinity where that strength does not apply. */
typedef void (*block_model)(prc_scorer *scorer, int count, const int *members, unsigned wanted,
                            double *values);

void prc_scorer_init(prc_pool *pool, const prc_pairs *pairs, prc_scorer *scorer)
{
    scorer->pairs = pairs;
    scorer->matrix = PRC_NEW(pool, double, prc_square(pairs->p));
    scorer->vectors = PRC_NEW(pool, double, 3 * pairs->p);
    scorer->order = PRC_NEW(pool, int, 5 * pairs->p);
}

static bool has(unsigned wanted, int strength)
{
    return (wanted >> strength) & 1U;
}

/* An inverse Wishart covariance, against independent variables with the same marginal priors. With
 * `rows` prior rows, the others explain about count / (count + rows) of a variable. */
static void dense_model(prc_scorer *scorer, int count, const int *members, unsigned wanted,
                        double *values)
{
    const prc_pairs *pairs = scorer->pairs;
    double n = pairs->n;
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        double rows = PRIOR_ROWS[s][0] * count + PRIOR_ROWS[s][1], log_det = 0;
        /* A prior of one row ties the variances together. With few rows of data, it would take the
         * equal variances that standardising makes as evidence. */
        if (!has(wanted, s) || (rows == 1 && n < ROWS_FOR_FULL_RANK * count)) {
            continue;
        }
        prc_gather(pairs->p, pairs->correlation, count, members, scorer->matrix);
        for (int a = 0; a < count; a++) {
            scorer->matrix[a * count + a] += rows / n;
        }
        if (!prc_matrix_cholesky(count, scorer->matrix, &log_det)) {
            continue;
        }
        values[s] = 0.5 * count * (rows + n) * log1p(n / rows) -
                    0.5 * (rows + count - 1 + n) * (log_det + count * log(n / rows));
        double first = gsl_sf_lngamma((rows + n) / 2) - gsl_sf_lngamma(rows / 2);
        for (int a = 1; a < count; a++) {
            double term = gsl_sf_lngamma((rows + a + n) / 2) - gsl_sf_lngamma((rows + a) / 2);
            values[s] += term - first;
        }
    }
}

/* One step of EM for x = loading f + noise, with unit variances. Gives the log likelihood ratio for
 * each row, and the factor's signal-to-noise ratio, both before the step. */
static double improve_loadings(int count, const double *correlation, double *loadings, double *work,
                               double *signal)
{
    const prc_vector_kernels *vector = prc_vector();
    double *weights = work, *product = work + count;
    double log_noise = 0, noise = 1, excess = 0;
    for (int a = 0; a < count; a++) {
        double unique = 1 - loadings[a] * loadings[a];
        weights[a] = loadings[a] / unique;
        excess += loadings[a] * weights[a];
        noise *= unique;
        if ((a + 1) % SAFE_FACTORS == 0 || a == count - 1) {
            log_noise += log(noise);
            noise = 1;
        }
    }
    for (int a = 0; a < count; a++) {
        product[a] = vector->dot((size_t)count, correlation + a * count, weights);
    }
    double explained = vector->dot((size_t)count, weights, product) / (1 + excess);
    double scale = 1 / sqrt((1 + explained) * (1 + excess));
    for (int a = 0; a < count; a++) {
        loadings[a] = fmax(-MOST_LOADING, fmin(product[a] * scale, MOST_LOADING));
    }
    *signal = excess;
    return 0.5 * (explained - excess - log_noise - log1p(excess));
}

/* One common factor, by Laplace's method in each loading. */
static void factor_model(prc_scorer *scorer, int count, const int *members, unsigned wanted,
                         double *values)
{
    const prc_pairs *pairs = scorer->pairs;
    double *matrix = scorer->matrix, *loadings = scorer->vectors;
    prc_gather(pairs->p, pairs->correlation, count, members, matrix);
    const double *central = prc_central_row(count, matrix);
    for (int a = 0; a < count; a++) {
        loadings[a] = fmax(-MOST_FIRST_LOADING, fmin(central[a], MOST_FIRST_LOADING));
    }
    double fit = -INFINITY, signal = 0, gain = INFINITY;
    for (int step = 0; step < MOST_STEPS && gain > SETTLED; step++) {
        double next =
            pairs->n * improve_loadings(count, matrix, loadings, loadings + count, &signal);
        gain = next - fit;
        fit = next;
    }
    double variance = (1 + signal) / (signal * pairs->n);
    for (int a = 0; a < count; a++) {
        loadings[a] = atanh(loadings[a]);
    }
    for (int s = 0; s < PRC_STRENGTHS && signal > 0; s++) {
        if (!has(wanted, s) || LOADINGS[s].centre * sqrt(pairs->n) < VISIBLE_ERRORS) {
            continue;
        }
        values[s] = fit + log(2); /* the factor's sign is free */
        for (int a = 0; a < count; a++) {
            values[s] += prc_occam_factor(LOADINGS[s], loadings[a], variance);
        }
    }
}

/* One sum of the variables that varies little, as when they share a total: strong partial
 * correlations behind weak marginal ones. The sum is the last principal component, found by inverse
 * iteration, and the prior is on its weights relative to equal ones. */
static void balance_model(prc_scorer *scorer, int count, const int *members, unsigned wanted,
                          double *values)
{
    const prc_pairs *pairs = scorer->pairs;
    double *matrix = scorer->matrix, *weights = scorer->vectors;
    if (pairs->n < ROWS_FOR_FULL_RANK * count) {
        return;
    }
    prc_gather(pairs->p, pairs->correlation, count, members, matrix);
    if (!prc_matrix_cholesky(count, matrix, NULL)) {
        return;
    }
    for (int a = 0; a < count; a++) {
        weights[a] = a == count - 1;
    }
    double smallest = 1 / prc_leading_eigenvector(count, matrix, true, weights, weights + count);
    double variance = count * smallest / (pairs->n * (1 - smallest) * (1 - smallest));
    for (int s = 0; s < SUM_STRENGTHS && smallest < MOST_SUM_VARIANCE; s++) {
        if (has(wanted, s)) {
            values[s] = 0.5 * pairs->n * (smallest - 1 - log(smallest)) - 0.5 * log(pairs->n);
            for (int a = 0; a < count; a++) {
                values[s] += prc_occam_factor(SUM_WEIGHTS[s], weights[a] * sqrt(count), variance);
            }
        }
    }
}

/* Fills the lower triangle. */
static void gather_factors(const double *factors, int count, const int *members, double *matrix)
{
    for (int a = 1; a < count; a++) {
        for (int b = 0; b < a; b++) {
            matrix[a * count + b] = factors[prc_pair_index(members[a], members[b])];
        }
    }
}

/* Any spanning tree, all equally likely (Meila and Jaakkola 2006). */
static void tree_model(prc_scorer *scorer, int count, const int *members, unsigned wanted,
                       double *values)
{
    const prc_pairs *pairs = scorer->pairs;
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        if (has(wanted, s)) {
            gather_factors(pairs->marginal[s], count, members, scorer->matrix);
            values[s] = prc_log_tree_mean(count, scorer->matrix);
        }
    }
}

/* Any spanning tree, which keeps the block connected, and further edges at random. The conditional
 * factors are taken as independent, which is far from true when there are very few rows. */
static void sparse_model(prc_scorer *scorer, int count, const int *members, unsigned wanted,
                         double *values)
{
    const prc_pairs *pairs = scorer->pairs;
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        double density = FURTHER_DEGREES[s] / count;
        if (!has(wanted, s) || density > MOST_DENSITY ||
            pairs->n < ROWS_FOR_EDGES * log(pairs->p)) {
            continue;
        }
        double total = 0, product = 1;
        for (int a = 1; a < count; a++) {
            for (int b = 0; b < a; b++) {
                double factor = pairs->conditional[prc_pair_index(members[a], members[b])];
                double off_tree = 1 - density + density * factor;
                scorer->matrix[a * count + b] = factor / off_tree;
                product *= off_tree;
                if (product > SAFE_PRODUCT || product < 1 / SAFE_PRODUCT) {
                    total += log(product);
                    product = 1;
                }
            }
        }
        values[s] = total + log(product) + prc_log_tree_mean(count, scorer->matrix);
    }
}

/* The correlations along a chain share a strength, which is estimated, and may share a sign. */
static double steps_evidence(int count, const double *correlations, double n, double spread)
{
    double centre = 0;
    int positive = 0;
    for (int a = 0; a < count; a++) {
        centre += prc_fisher(correlations[a]) / count;
        positive += correlations[a] > 0;
    }
    centre = fmax(centre, LEAST_CHAIN_ERRORS / sqrt(n));
    int odd = positive < count - positive ? positive : count - positive;
    double total =
        prc_log_add(0, (count - odd - 1) * log(2 * (1 - ODD_SIGN)) + odd * log(2 * ODD_SIGN)) -
        log(2);
    for (int a = 0; a < count; a++) {
        total +=
            prc_correlation_evidence((prc_strength){centre, spread * centre}, correlations[a], n);
    }
    return total;
}

/* A Markov chain of the first or second order through the variables, as in a time series or a
 * spectrum. Only its ends can be joined, so it resists the chance links that a tree accepts. The
 * best order found bounds the sum over all orders. */
static void chain_model(prc_scorer *scorer, int count, const int *members, unsigned wanted,
                        double *values)
{
    const prc_pairs *pairs = scorer->pairs;
    int *order = scorer->order;
    double *steps = scorer->vectors, *skips = steps + count;
    prc_order_chain(pairs, count, members, order);
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        bool second_order = s >= 2;
        if (!has(wanted, s) || (second_order && count < LEAST_FOR_SECOND_ORDER)) {
            continue;
        }
        if (second_order) {
            prc_order_refine(pairs, count, order);
        }
        for (int a = 0; a + 1 < count; a++) {
            steps[a] = pairs->correlation[order[a] * pairs->p + order[a + 1]];
        }
        values[s] = log(2) - gsl_sf_lnfact((unsigned)count) +
                    steps_evidence(count - 1, steps, pairs->n, CHAIN_SPREADS[s]);
        if (second_order) {
            for (int a = 0; a + 2 < count; a++) {
                skips[a] = prc_skip_correlation(pairs, order[a], order[a + 1], order[a + 2]);
            }
            values[s] += steps_evidence(count - 2, skips, pairs->n - 1, CHAIN_SPREADS[s]);
        }
    }
}

prc_evidence prc_block_evidence(prc_scorer *scorer, int count, const int *members,
                                prc_model_set models)
{
    static const block_model model[PRC_BLOCK_MODELS] = {
        [PRC_BLOCK_DENSE] = dense_model,     [PRC_BLOCK_FACTOR] = factor_model,
        [PRC_BLOCK_BALANCE] = balance_model, [PRC_BLOCK_SPARSE] = sparse_model,
        [PRC_BLOCK_TREE] = tree_model,       [PRC_BLOCK_CHAIN] = chain_model};
    const prc_pairs *pairs = scorer->pairs;
    if (count < 2 || pairs->n <= 1) {
        return (prc_evidence){0, 0, PRC_EVERY_MODEL};
    }
    if (count == 2) { /* all models are one here */
        double r = pairs->correlation[members[0] * pairs->p + members[1]];
        return (prc_evidence){prc_pairs_evidence(pairs, r, pairs->n), 0, PRC_EVERY_MODEL};
    }
    double values[PRC_BLOCK_MODELS * PRC_STRENGTHS];
    for (int v = 0; v < PRC_BLOCK_MODELS * PRC_STRENGTHS; v++) {
        values[v] = -INFINITY;
    }
    for (int m = 0; m < PRC_BLOCK_MODELS; m++) {
        unsigned wanted = (models >> (m * PRC_STRENGTHS)) & ((1U << PRC_STRENGTHS) - 1);
        if (wanted != 0) {
            model[m](scorer, count, members, wanted, values + m * PRC_STRENGTHS);
        }
    }
    prc_evidence evidence = {-INFINITY, 0, 0};
    for (int v = 0; v < PRC_BLOCK_MODELS * PRC_STRENGTHS; v++) {
        evidence.value = prc_log_add(evidence.value, values[v]);
        evidence.best = values[v] > values[evidence.best] ? v : evidence.best;
    }
    for (int v = 0; v < PRC_BLOCK_MODELS * PRC_STRENGTHS; v++) {
        evidence.plausible |= (prc_model_set)(values[v] > evidence.value - HOPELESS) << v;
    }
    evidence.value -= PRC_MODEL_PRICE;
    return evidence;
}

prc_model_set prc_models_widen(prc_model_set models)
{
    for (int m = 0; m < PRC_BLOCK_MODELS; m++) {
        const prc_model_set strengths = ((1U << PRC_STRENGTHS) - 1) << (m * PRC_STRENGTHS);
        models |= models & strengths ? strengths : 0;
    }
    return models;
}

bool prc_evidence_is_graph(const prc_evidence *evidence)
{
    int model = evidence->best / PRC_STRENGTHS;
    return model == PRC_BLOCK_SPARSE || model == PRC_BLOCK_TREE;
}

double prc_graft_evidence(const prc_pairs *pairs, const prc_evidence *graph, int count,
                          const int *members, int branch_count, const int *branch)
{
    int strength = graph->best % PRC_STRENGTHS;
    bool sparse = graph->best / PRC_STRENGTHS == PRC_BLOCK_SPARSE;
    const double *factors = sparse ? pairs->conditional : pairs->marginal[strength];
    double density = sparse ? FURTHER_DEGREES[strength] / count : 0;
    double on_tree = 0, total = 0;
    for (int a = 0; a < branch_count; a++) {
        for (int b = 0; b < count; b++) {
            double factor = factors[prc_pair_index(branch[a], members[b])];
            double off_tree = 1 - density + density * factor;
            on_tree += factor / off_tree;
            total += log(off_tree);
        }
    }
    return total + log(on_tree) + prc_log_tree_count(count) + prc_log_tree_count(branch_count) -
           prc_log_tree_count(count + branch_count);
}
