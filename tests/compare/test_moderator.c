/* `--moderator`. bench/moderator.R measures the rates themselves. */
#include "base/phrase.h"
#include "base/value.h"
#include "compare/trend.h"
#include "support/tables.h"

enum { P = 8 };
static const char *const QUICK = "moderator=age chains=2 warmup=30 draws=50 threads=1 shuffles=99";

static double number_at(const precisio_value *root, const char *path)
{
    return test_at(root, path)->numbers[0];
}

/* From -1 to 1, in no order. */
static double age_of(int row)
{
    return row * 37 % 101 / 50.0 - 1;
}

static precisio_value *with_ages(int rows, uint64_t seed)
{
    precisio_value *table = table_of_chains(rows, P, seed);
    double *ages = NEW(double, rows);
    for (int i = 0; i < rows; i++) {
        ages[i] = age_of(i);
    }
    table_add_spelled(table, "age", ages, "%g");
    return table;
}

TEST(scores_are_standardised_mean_ranks)
{
    const double values[] = {9, 1, 4, 4}, expected[] = {M_SQRT2, -M_SQRT2, 0, 0};
    double scores[4];
    int order[8];
    prc_trend_score(4, values, order, scores);
    for (int i = 0; i < 4; i++) {
        assert_near(scores[i], expected[i], 1e-12);
    }
}

/* Two variables apart from the rest have the correlation 0.4 age, and so no edge on average. */
TEST(a_known_trend_is_recovered_at_the_percentiles)
{
    enum { ROWS = 4000 };
    precisio_value *table = with_ages(ROWS, 1);
    prc_random random;
    prc_random_seed(&random, 2);
    for (int i = 0; i < ROWS; i++) {
        const double r = 0.4 * age_of(i), x = prc_random_normal(&random);
        table_column(table, 0)[i] = x * exp(0.3 * age_of(i)) + age_of(i);
        table_column(table, 1)[i] = r * x + sqrt(1 - r * r) * prc_random_normal(&random);
    }
    const precisio_value *result =
        test_run("analyze", table, prc_phrase(&pool, "%s fdr=0.01", QUICK));
    assert_near(number_at(result, "summary/p_value"), 0.01, 1e-12);
    assert_near(number_at(result, "summary/differences"), 1, 0);
    assert_string_equal(test_at(result, "differences/target")->texts[0], "v2");
    assert_string_equal(test_at(result, "differences/group_a")->texts[0], "age = -0.8");
    assert_near(number_at(result, "differences/pcor_a"), -0.32, 0.05);
    assert_near(number_at(result, "differences/pcor_b"), 0.32, 0.05);
    assert_between(-0.64, number_at(result, "differences/lower"),
                   number_at(result, "differences/upper"));
    assert_string_equal(test_at(result, "columns/role")->texts[P], "moderator");
}

static double shifted_and_spread(double x, double age)
{
    return x * exp(0.5 * age) + exp(age);
}

static double shifted_item(double x, double age)
{
    return fmin(fmax(floor(x + age), 0), 3);
}

TEST(shifts_and_spreads_are_no_change)
{
    enum { ROWS = 300, RUNS = 8 };
    double (*const ways[])(double, double) = {shifted_and_spread, shifted_item};
    for (int way = 0; way < 2; way++) {
        double mean = 0;
        for (uint64_t seed = 1; seed <= RUNS; seed++) {
            precisio_value *table = with_ages(ROWS, seed);
            for (int cell = 0; cell < ROWS * P; cell++) {
                double *x = table_column(table, cell / ROWS) + cell % ROWS;
                *x = ways[way](*x, age_of(cell % ROWS));
            }
            mean += number_at(test_run("compare", table, QUICK), "summary/p_value") / RUNS;
        }
        assert_between(mean, 0.25, 1);
    }
}

TEST(a_moderator_must_be_one_number_that_varies)
{
    precisio_value *table = with_ages(40, 1);
    table_add_cycle(table, "arm", "x|y");
    table_add_cycle(table, "dose", "5");
    assert_refused(test_try("compare", table, "moderator=arm"), "use --group");
    assert_refused(test_try("compare", table, "moderator=dose"), "the same in every row");
    assert_refused(test_try("compare", table, "moderator=age group=arm"), "with --moderator");
    assert_refused(test_try("compare", table, "moderator=age shuffles=0"), "needs shuffles");
}

RUN_TESTS(CASE(scores_are_standardised_mean_ranks),
          CASE(a_known_trend_is_recovered_at_the_percentiles),
          CASE(shifts_and_spreads_are_no_change), CASE(a_moderator_must_be_one_number_that_varies))
