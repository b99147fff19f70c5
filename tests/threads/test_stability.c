/* The verb `stability`, and the subsamples that it takes. */
#include "base/phrase.h"
#include "support/tables.h"

static const char *const QUICK = "chains=2 warmup=30 draws=100";

static const precisio_value *run(const precisio_value *table, const char *more)
{
    return test_run("stability", table, prc_phrase(&pool, "%s %s", QUICK, more));
}

static prc_dataset thinned(const precisio_value *table, prc_table_options options, double dropped)
{
    prc_dataset dataset;
    assert_ok(prc_dataset_prepare(&context, &pool, table, &options,
                                  &(prc_observing){.thinning = {dropped, 1}, .only_reads = true},
                                  &dataset));
    return dataset;
}

TEST(a_subsample_keeps_each_group_s_share_whole_subjects_or_one_stretch)
{
    precisio_value *table = table_of_chains(120, 4, 1);
    table_add_cycle(table, "g", "a|a|b");
    table_add_cycle(table, "who", "a|b|c|d|e|f|g|h|i|j|k|l");
    const prc_table_options plain = {.level = -1, .top = -1, .no_checks = true};
    prc_table_options options = plain;
    options.group = "g";
    prc_dataset dataset = thinned(table, options, 0.25);
    assert_int_equal(dataset.table_sizes[0], 60);
    assert_int_equal(dataset.table_sizes[1], 30);
    options = plain;
    options.subject = "who";
    dataset = thinned(table, options, 0.5);
    assert_int_equal(dataset.table_rows, 60);
    assert_int_equal(dataset.rows->predictors.blocks, 6);
    options = plain;
    options.series = true;
    dataset = thinned(table, options, 0.5);
    const prc_rows *rows = dataset.rows;
    assert_int_equal(dataset.table_rows, 60);
    assert_int_equal(rows->origin[rows->count - 1] - rows->origin[0], rows->count - 1);
}

/* Strength in a chain is nearly 1 or 2 edges, so it is as plain as they are. */
TEST(a_plain_network_holds_and_a_small_table_does_not)
{
    const precisio_value *result = run(table_of_chains(2000, 8, 2), "subsamples=20 threads=1");
    const precisio_value *shares = test_at(result, "stability/stability");
    assert_near(test_at(result, "summary/case_dropping/edges")->numbers[0], 0.75, 1e-12);
    assert_near(test_at(result, "summary/case_dropping/strength")->numbers[0], 0.75, 1e-12);
    for (size_t k = 0; k < shares->count; k++) {
        assert_near(shares->numbers[k], test_at(result, "stability/edge")->numbers[k],
                    test_at(result, "stability/edge")->numbers[k] ? 0 : 0.2);
    }
    result = run(table_of_chains(28, 8, 2), "subsamples=20 threads=1 fdr=0.3");
    assert_between(test_at(result, "summary/case_dropping/edges")->numbers[0], 0, 0.45);
    assert_near(test_at(result, "case_dropping/held")->numbers[9], 0, 0);
}

/* Two variables have one pair, and so nothing to correlate. An edge that one row makes recurs when
 * that row is kept, which over the ten sizes is 60% of the time. */
TEST(an_edge_that_hangs_on_one_row_recurs_as_often_as_that_row)
{
    enum { ROWS = 200 };
    precisio_value *table = table_of_chains(ROWS, 5, 3);
    table_column(table, 0)[0] = table_column(table, 4)[0] = 30;
    const precisio_value *result =
        run(table, "subsamples=300 keep=v1,v5 transform=none tails=normal hidden=0 no-checks");
    assert_near(test_at(result, "stability/stability")->numbers[0], 0.6, 0.08);
    assert_true(isnan(test_at(result, "summary/case_dropping/edges")->numbers[0]));
}

/* In a copy, as another process would. */
static precisio_status execute(void *user, const precisio_job *jobs, size_t count,
                               precisio_error *error)
{
    *(size_t *)user = count;
    for (const precisio_job *job = jobs; job < jobs + count; job++) {
        const precisio_job copy = {memcpy(NEW(char, job->size), job->bytes, job->size), job->size};
        assert_ok(precisio_job_run(&copy, NULL, error));
        memcpy(job->bytes, copy.bytes, job->size);
    }
    return PRECISIO_OK;
}

TEST(threads_and_an_executor_give_one_result_in_groups)
{
    precisio_value *table = table_of_chains(120, 5, 4), *away;
    size_t jobs = 0;
    table_add_cycle(table, "g", "a|b");
    table_add_cycle(table, "c", "x|y|NA|z|x")->categorical = true;
    table_add_cycle(table, "w", "1|2.5|1");
    const char *const words = "subsamples=12 group=g nominal=c weights=w";
    assert_ok(
        precisio_run("stability", table, test_options(prc_phrase(&pool, "%s %s", QUICK, words)),
                     &(precisio_host){.execute = execute, .user = &jobs}, &away, context.error));
    test_keep(away);
    assert_int_equal(jobs, 12);
    const precisio_value *here = run(table, prc_phrase(&pool, "%s threads=2", words));
    const char *const paths[] = {"stability/stability", "case_dropping/correlation"};
    for (int k = 0; k < 2; k++) {
        const precisio_value *one = test_at(here, paths[k]), *two = test_at(away, paths[k]);
        assert_int_equal(one->count, two->count);
        assert_memory_equal(one->numbers, two->numbers, one->count * sizeof(double));
    }
    assert_int_equal(test_at(here, "case_dropping/group")->count, 2 * 5 * 10);
}

RUN_TESTS(CASE(a_subsample_keeps_each_group_s_share_whole_subjects_or_one_stretch),
          CASE(a_plain_network_holds_and_a_small_table_does_not),
          CASE(an_edge_that_hangs_on_one_row_recurs_as_often_as_that_row),
          CASE(threads_and_an_executor_give_one_result_in_groups))
