/* A refusal names every offender, so that following its advice once is enough. */
#include "sheets.h"

enum { ROWS = 90, P = 12 };

/* Reads one word as a shell does, with its quotes taken off. */
static const char *shell_word(const char *text)
{
    char *word = NEW(char, strlen(text) + 1), *end = word;
    for (bool quoted = false; *text && (quoted || (*text != ' ' && strncmp(text, ", ", 2) != 0));
         text++) {
        if (*text == '\'') {
            quoted = !quoted;
        } else {
            text += !quoted && *text == '\\';
            *end++ = *text;
        }
    }
    return word;
}

/* The table must be refused, and accepted once it has each use of the option in the message. */
static void follow(const precisio_value *table, const char *given, const char *option)
{
    const char *flag = prc_phrase(&pool, "--%s", option);
    assert_refused(prepare(table, given), flag);
    precisio_value *options = test_options(given),
                   *values = prc_value_add_texts(options, option, 0, NULL);
    for (const char *at = strstr(context.error->message, flag); at; at = strstr(at + 1, flag)) {
        prc_value_append_text(values, shell_word(at + strlen(flag) + 1));
    }
    assert_ok(prepare_with(table, options));
}

TEST(words_among_numbers)
{
    precisio_value *table = table_of_chains(ROWS, 3, 1);
    const precisio_value *more = table_of_chains(ROWS, 2, 2);
    precisio_value *a = table_add_spelled(table, "5'-AMP, free", table_column(more, 0), "%.0f");
    precisio_value *b = table_add_spelled(table, "b", table_column(more, 1), "%.2f");
    precisio_value_set_text(a, 3, "lost, 1");
    precisio_value_set_text(b, 8, "didn't run");
    follow(table, "", "drop");
    assert_string_equal(sheet_names(), "v1,v2,v3");
    follow(table, "", "na");
    for (int i = 0; i < ROWS; i++) {
        assert_int_equal(isnan(sheet.variables[3]->numbers[i]) != 0, i == 3);
    }
}

TEST(codes_that_hide_each_other)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    for (int i = 0; i < 12; i++) {
        table_column(table, i % 2)[i] = i < 4 ? -999 : i < 8 ? -99 : 888;
    }
    follow(table, "", "na");
    assert_int_equal(sheet.options->na->count, 1);
}

static void add_score(precisio_value *table, double *score, int first, int count, double unit)
{
    for (int i = 0; i < ROWS; i++) {
        for (int j = first; j < first + count; j++) {
            score[i] += table_column(table, j)[i] / count;
        }
        score[i] = unit > 0 ? unit * round(score[i] / unit) : score[i];
    }
}

TEST(scores_and_copies)
{
    for (int seed = 0; seed < 10; seed++) {
        precisio_value *table = table_of_chains(ROWS, P + 1, seed);
        for (int k = 0; k < ROWS * P; k++) {
            double *x = &table_column(table, 1 + k % P)[k / P];
            *x = fmin(5, fmax(1, round(3 + *x)));
        }
        memset(table_column(table, 0), 0, ROWS * sizeof(double));
        add_score(table, table_column(table, 0), 9, 4, 0);
        add_score(table, table_add_numbers(table, "mean of 3"), 1, 3, 0.01);
        add_score(table, table_add_numbers(table, "mean of 7"), 2, 7, 0.1);
        add_score(table, table_add_numbers(table, "copy"), 5, 1, 0);
        follow(table, "", "drop");
        assert_string_equal(sheet_names(), "v2,v3,v4,v5,v6,v7,v8,v9,v10,v11,v12,v13");
    }
}

TEST(near_copies_are_no_rounded_means)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    for (int k = 0; k < ROWS * P; k++) {
        double *x = &table_column(table, P - 1 - k % P)[k / P];
        *x = round(100 * (table_column(table, 0)[k / P] + 0.01 * *x)) / 100;
    }
    assert_ok(prepare(table, ""));
}

TEST(small_groups)
{
    precisio_value *table = table_of_chains(ROWS, 3, 1);
    precisio_value *labels = table_add_cycle(table, "g", "case|control");
    precisio_value_set_text(labels, 3, "contorl");
    precisio_value_set_text(labels, 4, "QC");
    follow(table, "group=g", "where");
    assert_true(sheet.group_count == 2 && rows_in_use() == ROWS - 2);
}

TEST(counts_from_several_habitats)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    for (int k = 0; k < ROWS * P; k++) {
        double *x = &table_column(table, k % P)[k / P];
        *x = round(exp(1 + *x + k / P % 5));
    }
    table_add_cycle(table, "habitat", "soil|water");
    assert_ok(prepare(table, ""));
    assert_int_equal(sheet.variables[0]->kind, PRC_COUNTS);
    for (int k = 0; k < ROWS * 4; k++) {
        table_column(table, k % 4)[k / 4] *= k / 4 % 2 == k % 2;
    }
    follow(table, "", "adjust");
    assert_int_equal(sheet.p, P);
    assert_ok(prepare(table, "where=habitat=soil"));
}

TEST(a_wide_table_runs_as_it_is)
{
    precisio_value *table = table_of_chains(7, 3000, 1);
    precisio_value_add_copy(table, "again", table->items[40]);
    assert_ok(prepare(table, ""));
    assert_true(sheet.p == 3000 && noted("totals of other variables: 'again'"));
}

TEST(labels_in_two_unicode_forms_are_one)
{
    precisio_value *table = table_of_chains(ROWS, 3, 1);
    table_add_cycle(table, "r\u00E9gion",
                    "Z\u00FCrich|\u0391\u0398\u0397\u039D\u0391|ZU\u0308RICH|"
                    "\u03B1\u03B8\u03B7\u03BD\u03B1|Zurich");
    assert_ok(prepare(table, "group=re\u0301gion"));
    assert_int_equal(sheet.group_count, 3);
    assert_memory_equal(sheet.member, ((int[]){0, 1, 0, 1, 2}), 5 * sizeof(int));
}

RUN_TESTS(CASE(words_among_numbers), CASE(codes_that_hide_each_other), CASE(scores_and_copies),
          CASE(near_copies_are_no_rounded_means), CASE(small_groups),
          CASE(counts_from_several_habitats), CASE(a_wide_table_runs_as_it_is),
          CASE(labels_in_two_unicode_forms_are_one))
