/* Whatever the table, the numbers of a default result agree with each other and between verbs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/scratch.h"
#include "support/tables.h"

static const char *const DESIGNS[] = {
    "model=random p=20 n=15", "model=chain blocks=3 p=18 n=60 missing=0.1",
    "model=factor blocks=2 singles=3 p=21 n=80", "model=band p=16 n=200", "model=noise p=25 n=30"};

enum { DESIGN_COUNT = sizeof DESIGNS / sizeof *DESIGNS, SEEDS = 2 };

static const precisio_value *table_of(int k, const char *more)
{
    char words[128];
    snprintf(words, sizeof words, "%s seed=%d %s", DESIGNS[k % DESIGN_COUNT], k + 1, more);
    return scratch_table(words);
}

static double cell(const precisio_value *table, const char *column, size_t row)
{
    return test_at(table, column)->numbers[row];
}

/* The variables are V1, V2, ... */
static double block_of(const precisio_value *result, const precisio_value *table, const char *end,
                       size_t row)
{
    const long number = strtol(test_at(table, end)->texts[row] + 1, NULL, 10);
    return cell(result, "nodes/block", (size_t)number - 1);
}

/* Returns the number of rows. */
static size_t check_pairs(const precisio_value *result, const char *name, const char *estimate)
{
    const precisio_value *table = test_at(result, name);
    const size_t rows = test_at(table, "source")->count;
    for (size_t r = 0; r < rows; r++) {
        const double value = cell(table, estimate, r);
        const double lower = cell(table, "lower", r), upper = cell(table, "upper", r);
        assert_between(value, lower, upper);
        assert_true(value * (lower + upper) > 0);
        assert_between(cell(table, "probability", r), 0.5, 1);
        assert_between(cell(table, "q_value", r), 0, 0.1);
        assert_true(block_of(result, table, "source", r) == block_of(result, table, "target", r));
    }
    return rows;
}

static bool finds(const precisio_value *result, const char *words)
{
    const precisio_value *findings = test_at(result, "summary/findings");
    bool found = false;
    for (size_t k = 0; k < findings->count; k++) {
        found |= strstr(findings->texts[k], words) != NULL;
    }
    return found;
}

TEST(edges_strengths_blocks_and_findings_agree)
{
    size_t total = 0;
    for (int k = 0; k < SEEDS * DESIGN_COUNT; k++) {
        const precisio_value *result = test_run("analyze", table_of(k, ""), "");
        const precisio_value *nodes = test_at(result, "nodes");
        const size_t edges = check_pairs(result, "edges", "pcor");
        for (size_t j = 0; j < test_at(nodes, "name")->count; j++) {
            assert_between(cell(nodes, "strength", j), cell(nodes, "strength_lower", j),
                           cell(nodes, "strength_upper", j));
        }
        assert_false(edges > 0 && finds(result, "no dependence"));
        assert_false(finds(result, "0.00 bits"));
        total += edges;
    }
    assert_true(total > 50);
}

TEST(differences_agree_with_their_intervals_and_blocks)
{
    size_t total = 0;
    for (int k = 1; k < DESIGN_COUNT - 1; k++) {
        const precisio_value *table = table_of(k, "groups=2 flipped=1");
        const precisio_value *result = test_run("analyze", table, "group=group shuffles=39");
        check_pairs(result, "edges", "pcor");
        total += check_pairs(result, "differences", "difference");
    }
    assert_true(total > 0);
}

TEST(every_verb_gives_one_network)
{
    const precisio_value *table = table_of(1, "");
    const precisio_value *all = test_at(test_run("analyze", table, ""), "edges/pcor");
    for (const char *const *verb = (const char *[]){"network", "blocks", NULL}; *verb; verb++) {
        const precisio_value *own = test_at(test_run(*verb, table, ""), "edges/pcor");
        assert_int_equal(own->count, all->count);
        assert_memory_equal(own->numbers, all->numbers, all->count * sizeof(double));
    }
}

TEST(an_option_with_no_effect_is_refused_by_name)
{
    const precisio_value *table = table_of(1, "groups=2");
    assert_refused(test_try("network", table, "lambda=2"), "--lambda would have no effect");
    assert_refused(test_try("sample", table, "eta=1"), "--eta would have no effect");
    assert_refused(test_try("compare", table, "group=group method=fused fdr=0.2"),
                   "--fdr would have no effect");
    assert_refused(test_try("analyze", table, "shuffles=9"), "--shuffles would have no effect");
    assert_refused(test_try("blocks", table, "delta=1 rank=V1"), "--rank would have no effect");
    assert_refused(test_try("sample", NULL, "prior-only p=3 transform=rank"),
                   "--transform would have no effect");
}

RUN_TESTS(CASE(edges_strengths_blocks_and_findings_agree),
          CASE(differences_agree_with_their_intervals_and_blocks),
          CASE(every_verb_gives_one_network), CASE(an_option_with_no_effect_is_refused_by_name))
