#include "compare/entry.h"
#include "support/check.h"

/* The share of updates after which the entry has changed between zero and not. */
static double turnover(prc_entry *entry, const prc_entry_prior *prior)
{
    enum { UPDATES = 4000 };
    prc_random random;
    prc_random_seed(&random, 2);
    double changes = 0;
    for (int k = 0; k < UPDATES; k++) {
        const bool was_zero = prc_entry_kind_of(2, entry->labels) == PRC_ENTRY_ZERO;
        const prc_entry_proposal proposal = {.odds = 1, .nonzero = k % 2};
        prc_entry_update(entry, prior, &proposal, &random);
        changes += was_zero != (prc_entry_kind_of(2, entry->labels) == PRC_ENTRY_ZERO);
    }
    return changes / UPDATES;
}

TEST(opposite_values_are_born_and_die_together)
{
    uint8_t labels[2] = {0};
    prc_entry entry = {
        .groups = 2, .labels = labels, .likelihoods = {{50, 0, 1, 20}, {50, 0, 1, -20}}};
    prc_entry_prior prior = prc_entry_prior_start(100, 2, 50);
    prior.kinds[PRC_ENTRY_PARTIAL] = prior.kinds[PRC_ENTRY_SHARED] = 1e-30;
    prior.births = (prc_birth_odds){1e-30, 1e-30, 0.01};
    assert_between(turnover(&entry, &prior), 0.1, 1);
}

/* Its normal curve is so poor a guide out there that a fresh draw would never be accepted. */
TEST(a_value_far_out_in_a_tail_comes_back)
{
    uint8_t labels[2] = {1, 2};
    prc_entry entry = {.groups = 2,
                       .labels = labels,
                       .values = {0.82, -0.5},
                       .likelihoods = {{700, 0, 1, -3700}, {700, 0, 1, 470}}};
    const prc_entry_prior prior = prc_entry_prior_start(10, 2, 700);
    assert_near(turnover(&entry, &prior), 0, 0);
    assert_near(entry.values[0], 0.91, 0.02);
}

RUN_TESTS(CASE(opposite_values_are_born_and_die_together),
          CASE(a_value_far_out_in_a_tail_comes_back))
