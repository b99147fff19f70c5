/* Series, subjects and replicates with a known answer, through the verbs. */
#include "base/phrase.h"
#include "base/value.h"
#include "support/scratch.h"
#include "support/tables.h"

#define QUICK "draws=150 warmup=100 threads=1 "
enum { P = 6 };

static precisio_value *simulate(const char *options)
{
    return test_run("simulate", NULL, prc_phrase(&pool, "p=%d %s", P, options));
}

static precisio_value *fit(const precisio_value *table, const char *options)
{
    return test_run("network", table, prc_phrase(&pool, QUICK "%s", options));
}

static double number(const precisio_value *result, const char *path)
{
    return test_at(result, path)->numbers[0];
}

static bool noted(const precisio_value *result, const char *words)
{
    const precisio_value *notes = test_at(result, "summary/notes");
    bool found = false;
    for (size_t k = 0; k < notes->count; k++) {
        found |= strstr(notes->texts[k], words) != NULL;
    }
    return found;
}

/* Every true row of the table is found, with few others and, on average, its true size. */
static void assert_found(const precisio_value *result, const precisio_value *truth,
                         const char *name, const char *figure)
{
    const precisio_value *found = test_at(result, name), *real = test_at(truth, name);
    const size_t count = real->items[0]->count;
    size_t hits = 0;
    double bias = 0;
    for (size_t a = 0; a < found->items[0]->count; a++) {
        for (size_t b = 0; b < count; b++) {
            if (strcmp(found->items[0]->texts[a], real->items[0]->texts[b]) == 0 &&
                strcmp(found->items[1]->texts[a], real->items[1]->texts[b]) == 0) {
                const double value = test_at(real, figure)->numbers[b];
                bias += (test_at(found, figure)->numbers[a] - value) * (value > 0 ? 1 : -1);
                hits++;
            }
        }
    }
    assert_int_equal(hits, count);
    assert_in_range(found->items[0]->count, count, count + 1 + count / 5);
    assert_near(bias / fmax((double)count, 1), 0, 0.04);
}

/* The rows for which `keep` holds, of a table of numbers. */
static precisio_value *subset(const precisio_value *table, bool (*keep)(size_t))
{
    precisio_value *part = test_keep(precisio_value_new(PRECISIO_TABLE));
    for (size_t j = 0; j < table->count; j++) {
        for (size_t i = 0; i < table->items[j]->count; i++) {
            if (keep(i)) {
                prc_table_number(part, table->items[j]->name, PRECISIO_NUMBERS,
                                 table->items[j]->numbers[i]);
            }
        }
    }
    return part;
}

static bool is_answered(size_t row)
{
    return prc_seed_branch(1, row) % 10 >= 4;
}

static void cut(const precisio_value *table)
{
    for (int j = 0; j < P; j++) {
        for (size_t i = 0; i < table->items[j]->count; i++) {
            table_column(table, j)[i] = fmin(fmax(round(table_column(table, j)[i]), -2), 1);
        }
    }
}

TEST(three_networks_come_from_items_with_missed_prompts)
{
    const precisio_value *truth =
        simulate("model=chain n=16 subjects=600 autoregression=0.4 lags=4 lag-size=0.3");
    const precisio_value *table = subset(test_at(truth, "data"), is_answered);
    cut(table);
    const precisio_value *result = fit(table, "chains=2 subject=subject time=time");
    assert_found(result, truth, "temporal", "effect");
    assert_found(result, truth, "edges", "pcor");
    assert_found(result, truth, "between", "pcor");
    const double *lagged = test_at(truth, "lagged")->numbers;
    for (int j = 0; j < P; j++) {
        double in = 0, out = 0;
        for (int k = 0; k < P; k++) {
            in += k == j ? 0 : fabs(lagged[k * P + j]);
            out += k == j ? 0 : fabs(lagged[j * P + k]);
        }
        assert_near(test_at(result, "nodes/in_strength")->numbers[j], in, 0.15);
        assert_near(test_at(result, "nodes/out_strength")->numbers[j], out, 0.15);
    }
}

TEST(five_rows_a_subject_leave_the_lag_unbiased_and_two_say_why_they_cannot)
{
    const precisio_value *truth = simulate("model=noise n=5 subjects=200 autoregression=0.3");
    assert_found(fit(test_at(truth, "data"), "time=time level=within"), truth, "temporal",
                 "effect");
    const precisio_value *two =
        fit(test_at(simulate("n=2 subjects=100 autoregression=0"), "data"), "time=time");
    assert_true(noted(two, "Two waves") && number(two, "summary/lags") >= P);
    assert_null(precisio_value_get(two, "between"));
}

TEST(no_lag_crosses_a_night)
{
    precisio_value *table =
        test_at(simulate("model=noise n=4 subjects=150 autoregression=0.5"), "data");
    double *day = table_column(table, P); /* each subject is one day of a diary */
    const precisio_value *result = test_run("inspect", table, "time=subject,time no-checks");
    assert_true(noted(result, "the 149 nights"));
    assert_refused(test_try("inspect", table, "time=subject no-checks"), "--time DAY,PROMPT");
    for (int i = 0; i < 600; i++) {
        day[i] = 10 * day[i] + i % 4;
    }
    assert_true(noted(test_run("inspect", table, "time=subject no-checks"), "the 149 nights"));
}

TEST(filters_trends_and_seasons_give_no_edges)
{
    enum { ROWS = 240, WIDTH = 5 };
    const precisio_value *smooth = test_at(simulate("model=noise n=240"), "data");
    precisio_value *seasonal = test_at(simulate("model=noise n=240 seed=2"), "data");
    double *month = table_add_numbers(seasonal, "month");
    for (int cell = 0; cell < ROWS * P; cell++) {
        const int j = cell / ROWS, i = cell % ROWS;
        for (int k = 1; k < 3 * WIDTH && i + k < ROWS; k++) {
            table_column(smooth, j)[i] +=
                table_column(smooth, j)[i + k] * exp(WIDTH - pow(k - WIDTH, 2) / WIDTH);
        }
        month[i] = i + 7;
        table_column(seasonal, j)[i] += 1.5 * sin(i * M_PI / 6 + j) + (j - 2.5) * i / ROWS;
    }
    const precisio_value *result = fit(smooth, "series");
    assert_between(number(result, "summary/row_worth"), 0.1, 0.5);
    assert_true(number(result, "summary/edges") == 0 && number(result, "summary/lags") == P);
    result = fit(seasonal, "");
    assert_true(noted(result, "a cycle of 12 steps") && noted(result, "straight trend"));
    assert_between(number(result, "summary/edges") + number(result, "summary/lags"), 0, 1);
}

/* Half of the subjects have a variable turned over, so its effects on the others cancel. */
TEST(rows_count_for_less_where_subjects_differ_in_their_effects)
{
    const precisio_value *table =
        test_at(simulate("model=chain n=50 subjects=30 autoregression=0.2 lags=12"), "data");
    const precisio_value *result = fit(table, "time=time level=within");
    assert_between(number(result, "summary/lag_worth"), 0.8, 1);
    assert_between(number(result, "summary/row_worth"), 0.8, 1);
    for (int i = 0; i < 15 * 50; i++) {
        table_column(table, 2)[i] *= -1;
    }
    result = fit(table, "time=time level=within");
    assert_between(number(result, "summary/lag_worth"), 0.3, 0.8);
    assert_between(number(result, "summary/row_worth"), 0.2, 0.7);
}

TEST(the_network_within_does_not_leak_between)
{
    const precisio_value *table = test_at(simulate("model=chain n=2 subjects=400"), "data");
    const precisio_value *noise = test_at(simulate("model=noise n=800 seed=2"), "data");
    const precisio_value *within = test_at(simulate("model=chain n=800 seed=3"), "data");
    for (int cell = 0; cell < 800 * P; cell++) {
        const int j = cell / 800, i = cell % 800;
        table_column(table, j)[i] = table_column(noise, j)[i / 2] + table_column(within, j)[i];
    }
    assert_between(number(fit(table, "subject=subject level=between"), "summary/edges"), 0, 1);
}

TEST(replicates_are_found_from_their_numbers_and_the_samples_lead)
{
    const precisio_value *truth = test_run("simulate", NULL, "model=chain p=12 n=400");
    const precisio_value *table =
        test_at(test_run("simulate", NULL, "model=noise p=12 n=800 seed=2"), "data");
    assert_false(noted(test_run("inspect", table, ""), "replicates"));
    for (int cell = 0; cell < 800 * 12; cell++) {
        double *x = table_column(table, cell / 800) + cell % 800;
        *x = 0.15 * *x + table_column(test_at(truth, "data"), cell / 800)[cell % 400];
    }
    const precisio_value *result = fit(table, "");
    assert_near(number(result, "summary/subjects"), 400, 2);
    assert_found(result, truth, "edges", "pcor");
    assert_between(number(result, "summary/edges_within"), 0, 1);
}

TEST(groups_differ_in_the_lag_that_was_changed)
{
    const precisio_value *table =
        test_at(simulate("model=noise n=30 subjects=15 groups=2 autoregression=0.3"), "data");
    const char *options = QUICK "chains=2 group=group time=time level=within shuffles=0";
    assert_between(number(test_run("compare", table, options), "summary/lags_p_value"), 0.05, 1);
    for (int i = 451; i < 900; i++) {
        table_column(table, 4)[i] += i % 30 ? 0.5 * table_column(table, 0)[i - 1] : 0;
    }
    const precisio_value *result = test_run("compare", table, options);
    assert_between(number(result, "summary/lag_differences"), 1, 2);
    assert_string_equal(test_at(result, "temporal_differences/source")->texts[0], "V1");
    assert_string_equal(test_at(result, "temporal_differences/target")->texts[0], "V5");
}

static precisio_value *predict(const precisio_value *result, const precisio_value *table)
{
    precisio_value *pair = test_keep(precisio_value_new(PRECISIO_LIST));
    precisio_value_add_copy(pair, NULL, result);
    precisio_value_add_copy(pair, NULL, table);
    return test_run("predict", pair, "");
}

static bool is_fitted(size_t row)
{
    return row < 1200;
}

static bool is_held_out(size_t row)
{
    return !is_fitted(row);
}

/* The news have variance 1, which no forecast can beat; the rows have over 3. The fit goes
 * through its files. */
TEST(forecasts_come_close_to_the_news_and_their_intervals_cover)
{
    enum { EACH = 40, ROWS = 30 * EACH };
    const char *design = "model=noise n=40 subjects=60 autoregression=0.7 lags=3";
    const precisio_value *all = test_at(simulate(design), "data");
    const precisio_value *table = subset(all, is_held_out);
    precisio_value *result = fit(subset(all, is_fitted), "time=time level=within");
    scratch_enter();
    assert_ok(precisio_result_write(result, ".", context.error));
    assert_ok(precisio_read_result(".", &result, context.error));
    test_keep(result);
    const precisio_value *made = predict(result, table);
    double squares = 0, covered = 0;
    for (int cell = 0; cell < ROWS * P; cell++) {
        const int j = cell / ROWS, i = cell % ROWS;
        squares +=
            pow(table_column(test_at(made, "expected"), j)[i] - table_column(table, j)[i], 2);
    }
    assert_between(squares / ROWS / P, 0.98, 1.15);
    assert_between(number(made, "summary/unusual"), 3, 25);
    double *lasts = NEW(double, 30 * P);
    for (int k = 0; k < 30 * P; k++) {
        double *last = table_column(table, k % P) + k / P * EACH + EACH - 1;
        lasts[k] = *last;
        *last = NAN;
    }
    made = predict(result, table);
    for (int k = 0; k < 30 * P; k++) {
        covered += test_at(made, "intervals/lower")->numbers[k] < lasts[k] &&
                   lasts[k] < test_at(made, "intervals/upper")->numbers[k];
    }
    assert_between(covered / 30 / P, 0.9, 0.99);
    assert_int_equal(test_at(made, "forecasts/mean")->count, 30 * P);
    const precisio_value *again = test_run("simulate", result, "n=3 subjects=2");
    assert_near(number(again, "lagged"), 0.7, 0.07);
    assert_int_equal(test_at(again, "data/time")->count, 6);
}

TEST(a_series_that_would_explode_is_not_simulated)
{
    assert_refused(test_try("simulate", NULL, "autoregression=1"), "without end");
    assert_refused(test_try("simulate", NULL, "p=2 lags=3"), "lower --lags");
}

RUN_TESTS(CASE(three_networks_come_from_items_with_missed_prompts),
          CASE(five_rows_a_subject_leave_the_lag_unbiased_and_two_say_why_they_cannot),
          CASE(no_lag_crosses_a_night), CASE(filters_trends_and_seasons_give_no_edges),
          CASE(rows_count_for_less_where_subjects_differ_in_their_effects),
          CASE(the_network_within_does_not_leak_between),
          CASE(replicates_are_found_from_their_numbers_and_the_samples_lead),
          CASE(groups_differ_in_the_lag_that_was_changed),
          CASE(forecasts_come_close_to_the_news_and_their_intervals_cover),
          CASE(a_series_that_would_explode_is_not_simulated))
