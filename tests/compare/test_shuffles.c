/* The dealer and its bundles, the local regressions and the q-values. */
#include <gsl/gsl_statistics_double.h>

#include "base/matrix.h"
#include "base/value.h"
#include "compare/bundle_moments.h"
#include "compare/verdict.h"
#include "support/tables.h"

enum { P = 8 };

/* No group of these tables has anything latent, so the posteriors can be empty. */
static prc_dealer dealer_of(const precisio_value *table, const char *options)
{
    prc_dataset *dataset = NEW(prc_dataset, 1);
    prc_dealer dealer;
    assert_ok(table_prepare(table, options, dataset));
    assert_ok(prc_dealer_new(&context, &pool, dataset, NULL, 1, &dealer));
    return dealer;
}

static int subject_of(const prc_dealer *dealer, int row)
{
    const prc_rows *rows = dealer->dataset->rows;
    return row < rows[0].count ? rows[0].subject[row] : rows[1].subject[row - rows[0].count];
}

/* Deals once, and counts how often each row comes to the first group. */
static void deal_once(const prc_dealer *dealer, prc_random *random, prc_deal *deal, int *firsts)
{
    prc_dealer_deal(dealer, &dealer->singles, random, deal);
    assert_int_equal(deal->rows[0] + deal->rows[1], dealer->rows);
    for (int u = 0; u < dealer->units.first[1]; u++) {
        const prc_unit *unit = &dealer->units.items[deal->order[u]];
        for (int i = 0; i < unit->rows; i++) {
            firsts[unit->first + i]++;
        }
    }
}

TEST(paired_rows_change_groups_only_within_their_subject)
{
    enum { ROWS = 22, DEALS = 1000 };
    precisio_value *table = table_of_chains(ROWS, P, 1);
    table_add_cycle(table, "time", "before|after");
    table_add_cycle(table, "who", "a|a|b|b|c|c|d|d|e|e|f|f|g|g|h|h|i|i|j|k|l|m");
    const prc_dealer dealer = dealer_of(table, "group=time subject=who transform=none");
    int firsts[ROWS] = {0}, sizes[ROWS] = {0};
    prc_deal deal;
    prc_random random;
    prc_random_seed(&random, 1);
    assert_true(dealer.paired && prc_deal_new(&pool, &dealer, &deal));
    for (int i = 0; i < ROWS; i++) {
        sizes[subject_of(&dealer, i)]++;
    }
    for (int k = 0; k < DEALS; k++) {
        deal_once(&dealer, &random, &deal, firsts);
        for (int u = 0; u < dealer.units.count; u++) {
            const int own = subject_of(&dealer, dealer.units.items[u].first);
            const int dealt = subject_of(&dealer, dealer.units.items[deal.order[u]].first);
            assert_true(sizes[own] == 2 ? dealt == own : sizes[dealt] == 1);
        }
    }
    for (int i = 0; i < ROWS; i++) {
        assert_near((double)firsts[i] / DEALS, 0.5, 0.06);
    }
}

TEST(whole_subjects_change_groups_together)
{
    enum { ROWS = 18, DEALS = 1000 };
    precisio_value *table = table_of_chains(ROWS, P, 2);
    table_add_cycle(table, "arm", "x|x|x|x|x|x|x|y|y|y|y|y|y|y|y|y|y|y");
    table_add_cycle(table, "who", "a|a|a|b|b|b|b|c|c|c|c|c|d|d|d|e|e|e");
    const prc_dealer dealer = dealer_of(table, "group=arm subject=who transform=none");
    int firsts[ROWS] = {0};
    prc_deal deal;
    prc_random random;
    prc_random_seed(&random, 2);
    assert_true(!dealer.paired && prc_deal_new(&pool, &dealer, &deal));
    for (int k = 0; k < DEALS; k++) {
        deal_once(&dealer, &random, &deal, firsts);
    }
    for (int i = 1; i < ROWS; i++) {
        assert_near((double)firsts[i] / DEALS, 2.0 / 5, 0.06);
        assert_true(subject_of(&dealer, i) != subject_of(&dealer, i - 1) ||
                    firsts[i] == firsts[i - 1]);
    }
}

static prc_bundles bundles_of(const prc_dealer *dealer, int wanted, prc_random *random)
{
    prc_bundles bundles;
    assert_ok(prc_bundles_new(&context, &pool, &dealer->units, wanted, random, &bundles));
    return bundles;
}

/* Sixty subjects are in x and y, sixty in all three groups, and 120 in one of them. */
TEST(bundles_keep_paired_subjects_in_their_places)
{
    enum { ROWS = 420, DEALS = 50 };
    const int subjects[] = {0, 0, 1, 1, 1, 2, 3};
    precisio_value *table = table_of_chains(ROWS, P, 4);
    double who[ROWS];
    for (int i = 0; i < ROWS; i++) {
        const int subject = i / 7 * 4 + subjects[i % 7];
        who[i] = subject;
    }
    table_add_cycle(table, "time", "x|y|x|y|z|x|z");
    table_add_spelled(table, "who", who, "s%g");
    const prc_dealer dealer = dealer_of(table, "group=time subject=who transform=none");
    const prc_unit *units = dealer.units.items;
    int takers[ROWS], order[ROWS], moved[ROWS] = {0}, sizes[ROWS] = {0}, fixed = 0;
    prc_random random;
    prc_random_seed(&random, 3);
    const prc_bundles bundles = bundles_of(&dealer, 34, &random); /* of seven */
    for (int u = 0; u < ROWS; u++) {
        sizes[units[u].subject]++;
    }
    for (int k = 0; k < DEALS; k++) {
        int dealt[ROWS] = {0};
        prc_bundles_shuffle(&bundles, &random, takers);
        prc_bundles_open(&bundles, takers, order);
        for (int u = 0; u < ROWS; u++) {
            const int own = units[u].subject, other = units[order[u]].subject;
            assert_true(sizes[own] > 1 ? other == own : sizes[other] == 1);
            assert_int_equal(dealt[order[u]]++, 0);
            moved[u] += units[order[u]].group != units[u].group;
        }
    }
    for (int u = 0; u < ROWS; u++) {
        fixed += moved[u] == 0;
    }
    assert_int_equal(fixed, 2 * (60 % 7));
}

static void assert_moments_match_rows(const precisio_value *table, const char *options)
{
    const prc_dealer dealer = dealer_of(table, options);
    prc_random random;
    prc_random_seed(&random, 4);
    const prc_bundles bundles = bundles_of(&dealer, 16, &random);
    prc_bundle_moments moments;
    prc_deal deals[2];
    assert_true(prc_bundle_moments_suit(&dealer, &bundles));
    assert_ok(prc_bundle_moments_new(&context, &pool, &dealer, &bundles, &random, &moments));
    assert_true(prc_deal_new(&pool, &dealer, deals) && prc_deal_new(&pool, &dealer, deals + 1));
    for (int run = 0; run < 5; run++) {
        prc_random twin = random;
        prc_dealer_deal(&dealer, &bundles, run ? &random : NULL, &deals[0]);
        prc_bundle_moments_deal(&moments, run ? &twin : NULL, &deals[1]);
        for (int g = 0; g < dealer.dataset->group_count; g++) {
            double products[2][P * P];
            prc_matrix_gram(P, deals[0].rows[g], deals[0].tables[g], products[0]);
            prc_matrix_gram(P, deals[1].rows[g], deals[1].tables[g], products[1]);
            for (int e = 0; e < P * P; e++) {
                /* Each bundle was centred with other rows than those of this deal. */
                assert_near(products[1][e], products[0][e], run ? 6.0 / deals[0].rows[g] : 1e-8);
            }
        }
    }
}

TEST(sums_of_bundles_have_the_correlations_of_their_rows)
{
    enum { ROWS = 6006 };
    precisio_value *table = table_of_chains(ROWS, P, 5);
    double pairs[ROWS], visits[ROWS];
    for (int i = 0; i < ROWS; i++) {
        const int pair = i / 2, subject = i / 6 * 2 + i % 2;
        pairs[i] = pair;
        visits[i] = subject;
    }
    table_add_cycle(table, "uneven", "x|x|x|x|x|x|x|x|x|x|y|z|z");
    table_add_cycle(table, "arm", "x|y");
    table_add_spelled(table, "pair", pairs, "s%g");
    table_add_spelled(table, "who", visits, "s%g");
    assert_moments_match_rows(table, "group=uneven transform=none no-checks");
    assert_moments_match_rows(table, "group=arm subject=pair transform=none");
    assert_moments_match_rows(table, "group=arm subject=who transform=none");
}

/* By LAPACK, from the group's scatter: j's row of the inverse, at `place` in its neighbourhood. */
static double direct_entry(const prc_group *group, const prc_neighbourhood *own, int j, int place)
{
    const int size = own->count + 1;
    double *k = NEW(double, size *size);
    for (int e = 0; e < size * size; e++) {
        const int a = e / size < own->count ? own->members[e / size] : j;
        const int b = e % size < own->count ? own->members[e % size] : j;
        k[e] = group->scatter[a * P + b];
    }
    assert_true(prc_matrix_invert(size, k, k, NULL));
    return k[own->count * size + place];
}

TEST(local_regressions_match_inverses_of_the_scatter)
{
    enum { ROWS = 100 };
    precisio_value *table = table_of_chains(2 * ROWS, P, 3);
    table_add_cycle(table, "arm", "x|y");
    const prc_dealer dealer = dealer_of(table, "group=arm transform=none");
    prc_deal deal;
    prc_local local;
    double z[P * P], sums[P * P] = {0}, errors[ROWS * P], units[P], diagonal[P];
    assert_true(prc_deal_new(&pool, &dealer, &deal));
    assert_ok(prc_local_new(&context, &pool, &dealer, &dealer.singles, &local));
    assert_between(local.edge_count, 6, 8);
    prc_dealer_deal(&dealer, &dealer.singles, NULL, &deal);
    prc_local_regress(&local, ROWS, deal.tables[1], z, errors, units);
    for (int j = 0; j < P; j++) {
        const prc_neighbourhood *own = &local.neighbourhoods[j];
        diagonal[j] = direct_entry(&dealer.dataset->groups[1], own, j, own->count);
        for (int a = 0; a < own->count; a++) {
            double product = 0, squares = 0;
            for (int i = 0; i < ROWS; i++) {
                product += errors[j * ROWS + i] * deal.tables[1][own->members[a] * ROWS + i];
                squares += errors[j * ROWS + i] * errors[j * ROWS + i];
            }
            assert_near(product, 0, 1e-7);
            assert_near(squares, 1, 1e-7);
            sums[own->edges[a]] += direct_entry(&dealer.dataset->groups[1], own, j, a);
        }
    }
    for (int e = 0; e < local.edge_count; e++) {
        const prc_local_edge *edge = &local.edges[e];
        const double pcor =
            -sums[e] / edge->regressions / sqrt(diagonal[edge->ends.i] * diagonal[edge->ends.j]);
        assert_near(z[e], prc_nearly_fisher(pcor), 1e-7);
        assert_near(z[e], atanh(pcor), 0.06);
        assert_int_equal(prc_local_find(&local, local.edges[e].ends), e);
    }
}

TEST(q_values_are_those_of_p_adjust)
{
    const double p[] = {0.04, 0.001, 0.9, 0.03, 0.03, 0.2},
                 q[] = {0.06, 0.006, 0.9, 0.06, 0.06, 0.24};
    for (int floored = 0; floored < 2; floored++) {
        prc_test tests[6];
        for (int k = 0; k < 6; k++) {
            tests[k] = (prc_test){.p_value = p[k]};
        }
        assert_ok(prc_q_values(&context, 6, 0.1 * floored, tests));
        for (int k = 0; k < 6; k++) {
            assert_near(tests[k].q_value, fmax(q[k], 0.1 * floored), 1e-12);
        }
    }
}

TEST(the_least_p_value_is_small_at_every_size)
{
    assert_int_equal(
        prc_shuffle_limit(&(prc_dataset){.p = 49, .group_count = 2, .table_rows = 100000}, 0.1),
        999);
    assert_int_equal(
        prc_shuffle_limit(&(prc_dataset){.p = 2000, .group_count = 2, .table_rows = 1000}, 0.1),
        199);
}

RUN_TESTS(CASE(paired_rows_change_groups_only_within_their_subject),
          CASE(whole_subjects_change_groups_together),
          CASE(bundles_keep_paired_subjects_in_their_places),
          CASE(sums_of_bundles_have_the_correlations_of_their_rows),
          CASE(local_regressions_match_inverses_of_the_scatter),
          CASE(q_values_are_those_of_p_adjust), CASE(the_least_p_value_is_small_at_every_size))
