/* `--nominal`. bench/nominal.R measures the rates themselves. */
#include <gsl/gsl_multifit.h>

#include "base/phrase.h"
#include "support/tables.h"

static const char *const QUICK = "nominal=c chains=2 warmup=50 draws=500 threads=1";
enum { P = 6, K = 4 };

static const double *numbers_at(const precisio_value *root, const char *path)
{
    return test_at(root, path)->numbers;
}

static const precisio_value *fit(const char *verb, const precisio_value *table, const char *more)
{
    return test_run(verb, table, prc_phrase(&pool, "%s %s", QUICK, more));
}

/* Row i has the category i % K. The last two variables are noise, but for patterns of the
 * categories that have nothing in common. */
static precisio_value *with_categories(int rows, double size, const char *codes)
{
    static const double PATTERNS[2][K] = {{1, -1, 1, -1}, {1, 1, -1, -1}};
    precisio_value *table = table_of_chains(rows, P, 1);
    prc_random random;
    prc_random_seed(&random, 2);
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < 2; j++) {
            table_column(table, P - 2 + j)[i] =
                prc_random_normal(&random) + size / (1 + j) * PATTERNS[j][i % K];
        }
    }
    table_add_cycle(table, "c", codes);
    return table;
}

/* Of variable j, on the first `others` of the rest and a mean for each of so many categories. */
static double residual_squares(const precisio_value *table, int j, int others, int categories)
{
    const size_t rows = table->items[0]->count, terms = (size_t)others + categories;
    gsl_matrix *x = gsl_matrix_calloc(rows, terms), *covariance = gsl_matrix_alloc(terms, terms);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(rows, terms);
    gsl_vector *slopes = gsl_vector_alloc(terms);
    const gsl_vector_view y = gsl_vector_view_array(table_column(table, j), rows);
    double squares;
    for (size_t i = 0; i < rows; i++) {
        for (int k = 0; k < others; k++) {
            gsl_matrix_set(x, i, k, table_column(table, k + (k >= j))[i]);
        }
        gsl_matrix_set(x, i, others + i % categories, 1);
    }
    gsl_multifit_linear(x, &y.vector, slopes, covariance, &squares, work);
    gsl_multifit_linear_free(work);
    gsl_matrix_free(x);
    gsl_matrix_free(covariance);
    gsl_vector_free(slopes);
    return squares;
}

static double partial_eta(const precisio_value *table, int j, int others)
{
    return sqrt(1 - residual_squares(table, j, others, K) / residual_squares(table, j, others, 1));
}

TEST(edges_in_any_pattern_have_the_sizes_of_an_analysis_of_covariance)
{
    const precisio_value *table = with_categories(2000, 0.6, "1|2|3|4");
    const precisio_value *result = fit("analyze", table, "");
    const double *network = numbers_at(result, "network") + P * (P + 1);
    assert_near(numbers_at(result, "summary/edges")[0], 3 + 2, 0);
    assert_string_equal(test_at(result, "nodes/kind")->texts[P], "nominal");
    assert_string_equal(test_at(result, "columns/kind")->texts[P], "nominal");
    for (int j = P - 2; j < P; j++) {
        assert_near(network[j], partial_eta(table, j, P - 1), 0.01);
    }
    assert_near(numbers_at(result, "nodes/strength")[P], network[P - 2] + network[P - 1], 0.02);
    assert_near(numbers_at(result, "nodes/predictability")[P - 1],
                pow(partial_eta(table, P - 1, 0), 2), 0.01);
    assert_near(numbers_at(result, "nodes/block")[P - 1], numbers_at(result, "nodes/block")[P], 0);
    for (int c = 0; c < K; c++) {
        assert_near(numbers_at(result, "categories/effect")[c], c % 2 ? -0.6 : 0.6, 0.1);
    }
}

/* The contrasts' z are normal about true values that the slab draws, and the prior odds are even.
 */
TEST(a_probability_and_a_size_match_importance_sampling)
{
    enum { ROWS = 400, SAMPLES = 400000 };
    const precisio_value *table = with_categories(ROWS, 0.17, "1|2|3|4");
    const double z = atanh(partial_eta(table, P - 2, 0)), n = ROWS - K + 1;
    const double least = 1.5 * sqrt(sqrt(K - 1) / n);
    double factor = 0, size = 0;
    prc_random random;
    prc_random_seed(&random, 3);
    for (int s = 0; s < SAMPLES; s++) {
        const double spread = pow(least, prc_random_uniform(&random)) / sqrt(K - 1);
        double squares = 0, value = 0;
        for (int k = 1; k < K; k++) {
            value = spread * prc_random_normal(&random);
            squares += value * value;
        }
        const double ratio = exp(n * (z * value - squares / 2)) / SAMPLES;
        factor += ratio;
        size += ratio * tanh(sqrt(squares));
    }
    const precisio_value *result = fit("network", table, "keep=v5,c hidden=0");
    assert_between(factor, 0.3, 20);
    assert_near(numbers_at(result, "pairs/probability")[0], factor / (1 + factor), 0.02);
    assert_near(numbers_at(result, "pairs/pcor")[0], size / (1 + factor), 0.006);
}

TEST(recoding_changes_nothing)
{
    const char *const codes[] = {"1|2|3|4", "3|99|1|2.5", "b|d|A|c"};
    const precisio_value *first = NULL;
    for (int k = 0; k < 3; k++) {
        const precisio_value *pcor =
            test_at(fit("network", with_categories(120, 0.6, codes[k]), ""), "pairs/pcor");
        first = first ? first : pcor;
        assert_memory_equal(pcor->numbers, first->numbers, pcor->count * sizeof(double));
    }
}

/* Each category of one goes with two of the other's three, which gives the V of 1/2. */
TEST(two_nominal_variables_have_cramer_s_v)
{
    precisio_value *table = table_of_chains(1200, 1, 1);
    table_add_cycle(table, "c", "a|b|c");
    table_add_cycle(table, "d", "x|y|z|y|z|x");
    assert_near(numbers_at(fit("network", table, "nominal=c,d drop=v1"), "edges/pcor")[0], 0.5,
                0.01);
}

TEST(categories_that_follow_one_measurement_have_no_edge_between_them)
{
    enum { ROWS = 3000 };
    precisio_value *table = table_of_chains(ROWS, 2, 4);
    prc_random random;
    prc_random_seed(&random, 5);
    for (int a = 0; a < 2; a++) {
        double *codes = table_add_numbers(table, a ? "d" : "c");
        for (int i = 0; i < ROWS; i++) {
            const double odds = exp(2 * table_column(table, 0)[i]);
            codes[i] = prc_random_choice(&random, 3, (double[]){odds, 2, 1 / odds});
        }
    }
    const precisio_value *result = fit("network", table, "nominal=c,d");
    assert_near(numbers_at(result, "summary/edges")[0], 3, 0);
    assert_near(numbers_at(result, "network")[2 * 4 + 3], 0, 0);
}

/* Most of these items are never a yes in the rare category, which leaves its effects unbounded. */
TEST(a_rare_category_has_no_edge_to_items)
{
    enum { ROWS = 1000, ITEMS = 12 };
    precisio_value *table = table_of_chains(ROWS, ITEMS, 1);
    for (int e = 0; e < ROWS * ITEMS; e++) {
        double *x = table_column(table, e / ROWS) + e % ROWS;
        *x = *x > 1.3;
    }
    for (int k = 0; k < 2; k++) {
        double *codes = table_add_numbers(table, k ? "d" : "c");
        for (int i = 0; i < ROWS; i++) {
            codes[i] = i % 200 == 7 + k ? 9 : i * i % (5 + 2 * k);
        }
    }
    const precisio_value *result = test_run("network", table, "nominal=c,d chains=2 draws=300");
    assert_between(numbers_at(result, "summary/edges")[0], 7, 10);
    assert_near(numbers_at(result, "nodes/degree")[ITEMS], 0, 0);
    assert_near(numbers_at(result, "nodes/degree")[ITEMS + 1], 0, 0);
}

TEST(an_edge_that_one_group_lacks_is_a_difference)
{
    enum { ROWS = 800 };
    precisio_value *table = with_categories(ROWS, 0.8, "1|2|3|4");
    const precisio_value *plain = with_categories(ROWS, 0, "1");
    for (int i = 0; i < ROWS; i++) {
        table_column(table, P - 2)[i] = table_column(i / K % 2 ? plain : table, P - 2)[i];
    }
    table_add_cycle(table, "g", "a|a|a|a|b|b|b|b");
    const precisio_value *result = fit("compare", table, "group=g shuffles=99");
    assert_near(numbers_at(result, "summary/differences")[0], 1, 0);
    assert_string_equal(test_at(result, "differences/source")->texts[0], "v5");
    assert_near(numbers_at(result, "differences/pcor_a")[0], 0.8 / sqrt(1.64), 0.06);
    assert_near(numbers_at(result, "differences/pcor_b")[0], 0, 0.03);
}

TEST(a_missing_cell_is_predicted_from_its_category)
{
    precisio_value *input = test_keep(precisio_value_new(PRECISIO_LIST));
    precisio_value_add_copy(
        input, NULL, fit("network", with_categories(1000, 2, "w|x|y|z|w|x|y|z|w|x|y|NA"), ""));
    precisio_value *rows = precisio_value_add_copy(input, NULL, with_categories(K, 0, "z|y|x|w"));
    for (int i = 0; i < K; i++) {
        table_column(rows, P - 2)[i] = NAN;
    }
    const precisio_value *result = test_run("predict", input, "");
    for (int i = 0; i < K; i++) {
        assert_near(numbers_at(result, "intervals/value")[i], i % 2 ? 2 : -2, 0.35);
    }
}

TEST(a_column_that_is_named_is_used_or_spoken_of)
{
    prc_dataset dataset;
    precisio_value *table = with_categories(240, 1, "a|b|c|d");
    table_add_cycle(table, "code", "1|2|3");
    table_add_cycle(table, "same", "a");
    assert_ok(table_prepare(table, "keep=v1,c", &dataset));
    assert_int_equal(dataset.margins[1], PRC_MARGIN_NOMINAL);
    assert_ok(table_prepare(table, "categorical=code", &dataset));
    assert_true(table_noted("neither --adjust nor --nominal: 'code'"));
    assert_ok(table_prepare(table, "nominal=same ordinal=code top=2", &dataset));
    assert_true(table_noted("constant: 'same'") && table_noted("--top: 'code'"));
    assert_refused(table_prepare(table, "nominal=c adjust=c", &dataset), "another role");
    assert_refused(table_prepare(table, "nominal=code ordinal=code", &dataset), "only one of");
    assert_refused(table_prepare(table, "nominal=v1", &dataset), "240 different values");
}

RUN_TESTS(CASE(edges_in_any_pattern_have_the_sizes_of_an_analysis_of_covariance),
          CASE(a_probability_and_a_size_match_importance_sampling), CASE(recoding_changes_nothing),
          CASE(two_nominal_variables_have_cramer_s_v),
          CASE(categories_that_follow_one_measurement_have_no_edge_between_them),
          CASE(a_rare_category_has_no_edge_to_items),
          CASE(an_edge_that_one_group_lacks_is_a_difference),
          CASE(a_missing_cell_is_predicted_from_its_category),
          CASE(a_column_that_is_named_is_used_or_spoken_of))
