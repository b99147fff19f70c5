/* What `inspect` says, and how --columns and --long overrule it. */
#include <gsl/gsl_randist.h>

#include "sheets.h"

enum { ROWS = 120 };

static const char *joined(const precisio_value *result, const char *path)
{
    const precisio_value *texts = test_at(result, path);
    const char *all = "";
    for (size_t k = 0; k < texts->count; k++) {
        all =
            prc_phrase(&pool, "%s%s%s", all, k ? "," : "", texts->texts[k] ? texts->texts[k] : "");
    }
    return all;
}

static const precisio_value *run_with(const char *verb, const precisio_value *table,
                                      const precisio_value *options)
{
    precisio_value *result;
    assert_ok(precisio_run(verb, table, options, NULL, &result, context.error));
    return test_keep(result);
}

static precisio_value *with_columns(const char *words, const char *text)
{
    precisio_value *options = test_options(words), *columns;
    assert_ok(table_read(text, "", &columns));
    precisio_value_add_copy(options, "columns", columns);
    return options;
}

/* A column of every kind: v1 to v4 are measured, s1 to s4 are shares and t1 to t6 counts. */
static precisio_value *mixed_table(uint64_t seed)
{
    precisio_value *table = table_of_chains(ROWS, 4, seed);
    const precisio_value *more = table_of_chains(ROWS, 12, seed + 100);
    prc_random random;
    prc_random_seed(&random, seed);
    const gsl_rng rng = prc_random_gsl(&random);
    for (int j = 0; j < 10; j++) {
        table_add_numbers(table, prc_phrase(&pool, j < 4 ? "s%d" : "t%d", j < 4 ? j + 1 : j - 3));
    }
    double *wave = table_add_numbers(table, "wave"), *total = table_add_numbers(table, "total");
    for (int i = 0; i < ROWS; i++) {
        double sum = 0, depth = 300 * exp(1.5 * prc_random_normal(&random));
        table_column(table, 1)[i] = exp(2 * table_column(table, 1)[i]);
        table_column(table, 2)[i] = fmax(table_column(table, 2)[i], -0.5);
        table_column(table, 3)[i] = round(fmax(-2, fmin(2, table_column(table, 3)[i])));
        for (int j = 0; j < 4; j++) {
            sum += exp(table_column(more, j)[i]);
        }
        for (int j = 0; j < 10; j++) {
            const double x = exp(table_column(more, j)[i]);
            table_column(table, 4 + j)[i] = j < 4 ? x / sum : gsl_ran_poisson(&rng, depth * x);
        }
        wave[i] = i % 3;
        total[i] =
            table_column(table, 0)[i] + table_column(table, 1)[i] + table_column(table, 2)[i];
    }
    table_add_cycle(table, "arm", "a|b|a|b|a|b|a|b|a|");
    return table;
}

TEST(every_column_and_lost_row_is_described)
{
    const precisio_value *result = test_run("inspect", mixed_table(1), "group=arm drop=t6");
    assert_string_equal(
        joined(result, "columns/kind"),
        "continuous,continuous,censored,ordinal,relative,relative,relative,relative,"
        "count,count,count,count,count,,,,");
    assert_non_null(strstr(joined(result, "columns/role"), "variable,ignored,label,ignored,group"));
    assert_memory_equal(joined(result, "columns/transform"), "none,rank,rank,rank,", 20);
    assert_int_equal(test_at(result, "rows/row")->count, ROWS / 10);
    assert_int_equal(test_at(result, "rows/row")->numbers[0], 10);
    assert_string_equal(test_at(result, "rows/reason")->texts[0], "with no group in 'arm'");
    assert_int_equal(precisio_get_number(result, "summary/doubts"), 0);
    assert_null(precisio_get(result, "edges"));
    assert_string_equal(joined(result, "first_rows/arm"), "a,b,a,b");
}

TEST(a_description_stands_for_its_flags_and_guesses)
{
    static const char *const FLAGS[] = {"",
                                        "group=arm",
                                        "adjust=arm,v2",
                                        "top=6",
                                        "transform=log drop=v1,v3,total",
                                        "ordinal=wave continuous=v4"};
    for (size_t k = 0; k < sizeof FLAGS / sizeof *FLAGS; k++) {
        const precisio_value *table = mixed_table(k);
        const precisio_value *first =
            test_run("sample", table, prc_phrase(&pool, "draws=2 warmup=2 chains=1 %s", FLAGS[k]));
        assert_null(precisio_get(first, "first_rows"));
        precisio_value *options = test_options("draws=2 warmup=2 chains=1");
        precisio_value_add_copy(options, "columns", test_at(first, "columns"));
        const precisio_value *again = run_with("sample", table, options);
        const char *path = k == 1 ? "posterior_pcor/b" : "posterior_pcor";
        assert_string_equal(joined(again, "columns/kind"), joined(first, "columns/kind"));
        assert_memory_equal(test_at(again, path)->numbers, test_at(first, path)->numbers,
                            test_at(first, path)->count * sizeof(double));
    }
}

TEST(a_few_edited_rows_overrule_the_guesses_and_yield_to_flags)
{
    const char *text =
        "name,role,kind,transform\nwave,variable,,\nv1,ignored,,\nv2,,,log\nV3,,continuous,none\n"
        "arm,Covariate,,\ngone,label,,\n";
    const precisio_value *table = mixed_table(1),
                         *result = run_with("inspect", table, with_columns("", text));
    assert_memory_equal(joined(result, "columns/kind"), ",continuous,continuous,", 23);
    assert_memory_equal(joined(result, "columns/transform"), ",log,none,", 10);
    assert_non_null(strstr(joined(result, "columns/role"), "variable,variable,covariate"));
    result = run_with("inspect", table, with_columns("group=arm drop=wave", text));
    assert_non_null(strstr(joined(result, "columns/role"), "ignored,variable,group"));
    assert_refused(prepare_with(table, with_columns("", "name,role\nv9,variable\n")), "'v9'");
    assert_refused(prepare_with(table, with_columns("", "name,role\nv1,subject\nv2,subject\n")),
                   "two columns");
    precisio_value *none;
    assert_refused(precisio_run("inspect", table, with_columns("", "name,kind\nv1,odd\n"), NULL,
                                &none, context.error),
                   "'continuous', 'censored'");
}

TEST(an_unknown_export_is_read_with_one_file)
{
    const char *text =
        "code,note,q,a,b,c,d,e,f\n1,x,0.1,1.2,2.5,3.1,4.9,5,6.3\n2,y,0.2,7.7,3.5,1.1,4.2,9,2.3\n"
        "3,z,0.3,2.2,8.5,6.1,1.9,4,3.3\n";
    assert_ok(prepare_file(
        text, strlen(text),
        with_columns("transpose", "name,role\ncode,ignored\nnote,label\nq,ignored\n")));
    assert_true(rows_in_use() == 6 && strcmp(sheet_names(), "x,y,z") == 0);
    assert_ok(prepare_file(
        text, strlen(text),
        with_columns("drop=code,q", "name,role\nx,variable\ny,variable\nz,ignored\n")));
    assert_true(rows_in_use() == 6 && strcmp(sheet_names(), "x,y") == 0);
}

TEST(one_refusal_names_every_doubt_and_their_remedies_cure_it)
{
    precisio_value *table = table_of_chains(ROWS, 6, 1), *options = test_options("group=g");
    double *mix = table_add_numbers(table, "mix");
    for (int i = 0; i < ROWS; i++) {
        mix[i] = table_column(table, 0)[i] + 3 * table_column(table, 4)[i];
        table_column(table, 2)[i] = i % 20 ? table_column(table, 2)[i] : -99;
    }
    precisio_value_set_text(
        table_add_spelled(table, "t", table_column(table_of_chains(ROWS, 1, 2), 0), "%.3f"), 4,
        "lost, 1");
    precisio_value_set_text(table_add_cycle(table, "g", "a|b"), 7, "QC");
    assert_refused(test_try("network", table, "group=g"), "there are 4 doubts. (1) row 5");
    const precisio_value *result = test_run("inspect", table, "group=g");
    assert_string_equal(joined(result, "doubts/option"), "na,drop,where,na,no-checks,drop");
    assert_int_equal(test_at(result, "columns/doubt")->numbers[2], 3);
    const precisio_value *doubts = test_at(result, "doubts");
    for (size_t k = 0; k < doubts->items[0]->count; k++) {
        const char *option = test_at(doubts, "option")->texts[k];
        if (k == 0 || doubts->items[0]->numbers[k] != doubts->items[0]->numbers[k - 1]) {
            precisio_value *list = precisio_value_get(options, option);
            prc_value_append_text(list ? list : prc_value_add_texts(options, option, 0, NULL),
                                  test_at(doubts, "value")->texts[k]);
        }
    }
    const precisio_value *cured = run_with("inspect", table, options);
    assert_int_equal(precisio_get_number(cured, "summary/doubts"), 0);
    assert_string_equal(joined(cured, "columns/role"), joined(result, "columns/role"));
}

static precisio_value *shuffled(const precisio_value *table, prc_random *random)
{
    const gsl_rng rng = prc_random_gsl(random);
    int *rows = NEW(int, ROWS), *columns = NEW(int, table->count);
    for (int k = 0; k < ROWS; k++) {
        rows[k] = columns[k % table->count] = k;
    }
    gsl_ran_shuffle(&rng, rows, ROWS, sizeof *rows);
    gsl_ran_shuffle(&rng, columns, table->count, sizeof *columns);
    precisio_value *other = test_keep(precisio_value_new(PRECISIO_TABLE));
    for (size_t j = 0; j < table->count; j++) {
        const precisio_value *source = table->items[columns[j] % table->count];
        precisio_value *copy = precisio_value_add_copy(other, source->name, source);
        for (int i = 0; i < ROWS && source->numbers; i++) {
            copy->numbers[i] = source->numbers[rows[i]];
        }
    }
    return other;
}

TEST(the_order_of_rows_and_columns_decides_nothing)
{
    prc_random random;
    prc_random_seed(&random, 1);
    for (int seed = 0; seed < 20; seed++) {
        precisio_value *table = mixed_table(seed);
        precisio_value_add_copy(table, "again", table->items[0]);
        double *run = table_add_numbers(table, "run");
        for (int i = 0; i < ROWS; i++) {
            run[i] = i % 40;
            table->items[seed % 4 + 4]->name[0] = 'z';
        }
        assert_ok(prepare(table, ""));
        const prc_sheet first = sheet;
        assert_true(first.p == 14 && first.compositions == 2);
        assert_ok(prepare(shuffled(table, &random), ""));
        for (const prc_sheet_column *c = first.columns; c < first.columns + first.width; c++) {
            const prc_sheet_column *same = &sheet.columns[prc_lookup_find(&sheet.names, c->name)];
            assert_true(same->role == c->role && same->kind == c->kind &&
                        same->composition == c->composition);
        }
    }
}

TEST(a_long_table_is_told_so_and_read_as_its_wide_one)
{
    const precisio_value *wide = table_of_chains(20, 4, 1);
    const char *text = "who,arm,age,what,unit,amount\n";
    for (int k = 0; k < 79; k++) {
        const int i = k % 20, j = k / 20;
        text = prc_phrase(&pool, "%sp%d,%c,%d.5,v%d,u%d,%.17g\n", text, i, 'a' + i % 2,
                          30 + i * i % 17, j + 1, j / 2, table_column(wide, j)[i]);
    }
    assert_refused(prepare_text(text, ""), "--long 'who,what,amount'");
    assert_ok(prepare_text(text, "long=who,what,amount group=arm adjust=age"));
    assert_string_equal(sheet_names(), "v1,v2,v3,v4");
    assert_true(sheet.rows == 20 && sheet.group_count == 2 &&
                isnan(sheet.variables[3]->numbers[19]));
    assert_memory_equal(sheet.variables[2]->numbers, table_column(wide, 2), 20 * sizeof(double));
    precisio_value *both = test_keep(precisio_value_new(PRECISIO_LIST)), *table;
    assert_ok(table_read(text, "", &table));
    precisio_value_add_copy(both, NULL, test_run("network", wide, "draws=20"));
    precisio_value_add_copy(both, NULL, table);
    assert_int_equal(
        test_at(test_run("predict", both, "long=who,what,amount"), "scores/row")->count, 20);
    assert_ok(prepare_text(text, "long=arm,who,what,amount"));
    assert_refused(prepare_text(text, "long=who,unit,amount"), "both give 'u0'");
    assert_refused(prepare_text(text, "long=who,amount"), "SAMPLE,VARIABLE,VALUE");
}

RUN_TESTS(CASE(every_column_and_lost_row_is_described),
          CASE(a_description_stands_for_its_flags_and_guesses),
          CASE(a_few_edited_rows_overrule_the_guesses_and_yield_to_flags),
          CASE(an_unknown_export_is_read_with_one_file),
          CASE(one_refusal_names_every_doubt_and_their_remedies_cure_it),
          CASE(the_order_of_rows_and_columns_decides_nothing),
          CASE(a_long_table_is_told_so_and_read_as_its_wide_one))
