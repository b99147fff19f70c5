/* The joint sampler against importance sampling from its prior, which shares no code with it. */
#include "compare/joint.h"
#include "support/check.h"

enum { MAX_P = 3, MAX_GROUPS = 4, MAX_CONTRASTS = 18, CELLS = MAX_P * MAX_P };

typedef struct problem {
    int p, groups;
    double n[MAX_GROUPS];
    double scatter[MAX_GROUPS][CELLS];
} problem;

typedef struct means {
    double differs[MAX_CONTRASTS];
    double pcor[MAX_GROUPS][CELLS], zero[MAX_GROUPS][CELLS], diagonal[MAX_GROUPS][MAX_P];
} means;

static const double RATE = 1.5;

/* Seats the groups after a customer at table 0, until the seating is of the wanted kind: 0 for all
 * at that table, 1 for all at one other, 2 for some at table 0, and 3 for the rest. Returns the
 * number of other tables. */
static int seat(int groups, int kind, prc_random *random, int *tables)
{
    for (;;) {
        int opened = 0, zeros = 0;
        for (int c = 0; c < groups; c++) {
            const int beside = prc_random_index(random, c + 2);
            tables[c] = beside < c ? tables[beside] : beside == c ? 0 : ++opened;
            zeros += tables[c] == 0;
        }
        if (kind == (zeros == groups ? 0 : zeros > 0 ? 2 : opened == 1 ? 1 : 3)) {
            return opened;
        }
    }
}

static void draw_prior(const problem *q, prc_random *random, double k[][CELLS])
{
    const int p = q->p;
    const double partial = prc_random_gamma(random, 3), varied = prc_random_gamma(random, 3);
    const double different = prc_random_gamma(random, 1) / (partial + varied);
    const double weights[] = {prc_random_gamma(random, 1), prc_random_gamma(random, 1),
                              different * partial, different * varied};
    const double faint_share = 1 - sqrt(prc_random_uniform(random)); /* Beta(1, 2) */
    const double shapes[] = {prc_random_gamma(random, 1 + p / 10.0), prc_random_gamma(random, 0.5),
                             prc_random_gamma(random, 0.5)};
    const double size = 0.5 * pow(0.9 / 0.5, prc_random_uniform(random));
    const double variation = 0.15 * pow(0.4 / 0.15, prc_random_uniform(random));
    double mean_n = 0;
    for (int c = 0; c < q->groups; c++) {
        mean_n += q->n[c] / q->groups;
    }
    for (int i = 0; i < p; i++) {
        for (int c = 0; c < q->groups; c++) {
            k[c][i * p + i] = 2 * prc_random_exponential(random) / (RATE * q->n[c] / mean_n);
        }
        for (int j = 0; j < i; j++) {
            int tables[MAX_GROUPS];
            double values[MAX_GROUPS + 1] = {0};
            const int kind = prc_random_choice(random, 4, weights);
            const int opened = seat(q->groups, kind, random, tables);
            const bool faint = kind == 1 && prc_random_uniform(random) < faint_share;
            const double scale = faint ? fmin(0.25, 0.8 / sqrt(mean_n * q->groups)) : 0.25;
            const double sd = scale * sqrt(2 / prc_random_gamma(random, 2));
            const int shape = opened == 1 && !faint ? prc_random_choice(random, 3, shapes) : 0;
            for (int t = 1; t <= opened; t++) {
                const double normal = prc_random_normal(random);
                values[t] = shape == 0 ? sd * normal
                                       : (shape == 1 ? size : -size) * (1 + variation * normal);
            }
            for (int c = 0; c < q->groups; c++) {
                k[c][i * p + j] = k[c][j * p + i] =
                    values[tables[c]] * sqrt(k[c][i * p + i] * k[c][j * p + j]);
            }
        }
    }
}

static double likelihood(const problem *q, double k[][CELLS])
{
    double sum = 0;
    for (int c = 0; c < q->groups; c++) {
        const double *m = k[c], minor = m[0] * m[q->p + 1] - m[1] * m[1];
        const double det = q->p == 2 ? minor
                                     : m[8] * minor - m[0] * m[5] * m[5] - m[4] * m[2] * m[2] +
                                           2 * m[1] * m[2] * m[5];
        if (minor <= 0 || det <= 0) {
            return 0;
        }
        sum += q->n[c] * log(det) - prc_matrix_trace_product(q->p, q->scatter[c], m);
    }
    return exp(sum / 2);
}

static void add_draw(const problem *q, double k[][CELLS], double weight, means *sums)
{
    double pcor[MAX_GROUPS][CELLS];
    for (int c = 0; c < q->groups; c++) {
        prc_matrix_pcor(q->p, k[c], pcor[c]);
        for (int i = 0; i < q->p; i++) {
            sums->diagonal[c][i] += weight * k[c][i * q->p + i];
            for (int j = 0; j < i; j++) {
                const int at = i * q->p + j;
                sums->pcor[c][at] += weight * pcor[c][at];
                sums->zero[c][at] += weight * (k[c][at] == 0);
                for (int a = 0; a < c; a++) {
                    sums->differs[prc_contrast_index(prc_pair_index(i, j), q->groups, a, c)] +=
                        weight * (fabs(pcor[c][at] - pcor[a][at]) > 1e-9);
                }
            }
        }
    }
}

static prc_chain *new_chain(const problem *q, int index, int64_t warmup)
{
    prc_group groups[MAX_GROUPS];
    double ones[MAX_P] = {1, 1, 1};
    prc_chain *chain = NULL;
    for (int c = 0; c < q->groups; c++) {
        groups[c] = (prc_group){.p = q->p,
                                .rows = (int)q->n[c],
                                .n = q->n[c],
                                .scatter = (double *)q->scatter[c],
                                .scale = ones};
    }
    const prc_target target = {.model = &prc_joint_model,
                               .parameters = &(prc_joint_prior){RATE},
                               .group_count = q->groups,
                               .groups = groups,
                               .seed = 7};
    assert_ok(prc_chain_new(&context, &pool, &target, index, warmup, &chain));
    return chain;
}

static void run_chain(prc_chain *chain, int64_t sweeps)
{
    chain->stop += sweeps;
    assert_ok(prc_chains_run(&context, &prc_joint_model, 1, &chain, 0, 1));
}

static void check_posterior(const problem *q)
{
    enum { PROPOSALS = 1000000, DRAWS = 40000, THINNING = 3 };
    means exact = {0}, sampled = {0};
    double k[MAX_GROUPS][CELLS] = {{0}}, total = 0, counted[MAX_CONTRASTS];
    prc_random random;
    prc_random_seed(&random, 3);
    for (int draw = 0; draw < PROPOSALS; draw++) {
        draw_prior(q, &random, k);
        const double weight = likelihood(q, k);
        if (weight > 0) {
            add_draw(q, k, weight, &exact);
            total += weight;
        }
    }
    prc_chain *chain = new_chain(q, 1, 0);
    for (int draw = 0; draw < DRAWS; draw++) {
        run_chain(chain, THINNING);
        for (int c = 0; c < q->groups; c++) {
            memcpy(k[c], chain->lanes[c].precision, prc_square(q->p) * sizeof(double));
        }
        add_draw(q, k, 1.0 / DRAWS, &sampled);
    }
    prc_joint_probabilities(1, &chain, counted, NULL);
    for (size_t e = 0; e < prc_contrast_count(q->p, q->groups); e++) {
        assert_near(sampled.differs[e], exact.differs[e] / total, 0.015);
        assert_near(counted[e], exact.differs[e] / total, 0.015);
    }
    for (int c = 0; c < q->groups; c++) {
        for (int e = 0; e < CELLS; e++) {
            assert_near(sampled.pcor[c][e], exact.pcor[c][e] / total, 0.008);
            assert_near(sampled.zero[c][e], exact.zero[c][e] / total, 0.015);
        }
        for (int i = 0; i < q->p; i++) {
            assert_near(sampled.diagonal[c][i] * total / exact.diagonal[c][i], 1, 0.02);
        }
    }
}

TEST(three_variables_in_two_groups_match_importance_sampling)
{
    check_posterior(&(problem){
        .p = 3,
        .groups = 2,
        .n = {5, 3},
        .scatter = {{5, 4, 1, 4, 5, 2.5, 1, 2.5, 4}, {3, -1, 0.5, -1, 2, 1.5, 0.5, 1.5, 3}}});
}

TEST(two_variables_in_four_groups_match_importance_sampling)
{
    check_posterior(
        &(problem){.p = 2,
                   .groups = 4,
                   .n = {4, 3, 3, 2},
                   .scatter = {{4, 3.6, 3.6, 4}, {3, 2.6, 2.6, 3}, {3, -2, -2, 3}, {1, 0, 0, 2}}});
}

/* A chain of three variables, with unit variances. */
static void set_chain(problem *q, int group, double n, double first, double second)
{
    double k[CELLS] = {1, -first, 0, -first, 1, -second, 0, -second, 1}, scale[MAX_P];
    assert_true(prc_matrix_invert(3, k, k, NULL));
    for (int i = 0; i < 3; i++) {
        scale[i] = sqrt(k[4 * i] / n);
    }
    prc_matrix_rescale(3, k, scale, -1, q->scatter[group]);
    q->n[group] = n;
}

/* Removing one edge changes its neighbour's entry of the standardised precision matrix. */
TEST(with_many_rows_only_partial_correlations_count_from_either_start)
{
    problem q = {.p = 3, .groups = 2};
    set_chain(&q, 0, 1e6, 0.6, 0.6);
    set_chain(&q, 1, 1e5, 0.6, 0);
    for (int index = 0; index < 2; index++) {
        double differs[3];
        prc_chain *chain = new_chain(&q, index, 200);
        run_chain(chain, 1000);
        prc_joint_probabilities(1, &chain, differs, NULL);
        assert_between(differs[prc_pair_index(0, 1)], 0, 0.1);
        assert_between(differs[prc_pair_index(0, 2)], 0, 0.1);
        assert_between(differs[prc_pair_index(1, 2)], 0.999, 1);
    }
}

TEST(strong_edges_of_unequal_size_differ)
{
    problem q = {.p = 3, .groups = 2};
    double differs[3];
    set_chain(&q, 0, 150, 0.92, 0);
    set_chain(&q, 1, 150, 0.7, 0);
    prc_chain *chain = new_chain(&q, 0, 200);
    run_chain(chain, 2000);
    prc_joint_probabilities(1, &chain, differs, NULL);
    assert_between(differs[prc_pair_index(0, 1)], 0.99, 1);
}

/* The third variable depends on one of two near copies, and the data are silent on which. */
TEST(an_edge_moves_between_near_copies)
{
    const problem q = {.p = 3,
                       .groups = 2,
                       .n = {2000, 2000},
                       .scatter = {{2000, 1999, 1200, 1999, 2000, 1200, 1200, 1200, 2000},
                                   {2000, 1999, 1200, 1999, 2000, 1200, 1200, 1200, 2000}}};
    prc_chain *chain = new_chain(&q, 0, 200);
    double first_leads = 0;
    run_chain(chain, 2000);
    for (int draw = 0; draw < 500; draw++) {
        run_chain(chain, 1);
        first_leads += chain->lanes->precision[2] < chain->lanes->precision[5];
    }
    assert_between(first_leads / 500, 0.35, 0.65);
}

RUN_TESTS(CASE(an_edge_moves_between_near_copies),
          CASE(three_variables_in_two_groups_match_importance_sampling),
          CASE(two_variables_in_four_groups_match_importance_sampling),
          CASE(with_many_rows_only_partial_correlations_count_from_either_start),
          CASE(strong_edges_of_unequal_size_differ))
