/* One small table in the forms that people and programs save it in. */
#include "base/phrase.h"
#include "support/tables.h"

enum { ROWS = 6, P = 3 };
static const double CELLS[ROWS][P] = {{1.5, 1200, -3}, {2.25, 980, 4}, {0.5, 1010, 8},
                                      {4, 1530, -1},   {3.75, 760, 2}, {2, 1115, 7}};
#define BODY "1.5,1200,-3\n2.25,980,4\n0.5,1010,8\n4,1530,-1\n3.75,760,2\n2,1115,7\n"
#define LABELLED                                                                                   \
    "s1,1.5,1200,-3\ns2,2.25,980,4\ns3,0.5,1010,8\ns4,4,1530,-1\ns5,3.75,760,2\ns6,2,1115,7\n"

static void check(const char *text, const char *options, const char *names)
{
    precisio_value *table;
    prc_dataset dataset;
    assert_ok(table_read(text, options, &table));
    assert_ok(
        table_prepare(table, prc_phrase(&pool, "%s no-center no-standardize", options), &dataset));
    assert_string_equal(table_names(&dataset), names);
    assert_int_equal(dataset.groups->rows, ROWS);
    for (int k = 0; k < P * P; k++) {
        double expected = 0;
        for (int i = 0; i < ROWS; i++) {
            expected += CELLS[i][k / P] * CELLS[i][k % P];
        }
        assert_near(dataset.groups->scatter[k], expected, 1e-6);
    }
}

static precisio_status try_text(const char *text, const char *options)
{
    precisio_value *table;
    const precisio_status status = table_read(text, options, &table);
    return status ? status : table_prepare(table, options, &(prc_dataset){0});
}

static const char *replace(const char *text, char from, const char *to)
{
    const char *at = strchr(text, from);
    return at ? prc_phrase(&pool, "%.*s%s%s", (int)(at - text), text, to, replace(at + 1, from, to))
              : text;
}

TEST(every_delimiter_and_line_end_reads_alike)
{
    static const char *const DELIMITERS[] = {",", ";", "\t", "|", " ", "   ", ", ", " ; "};
    static const char *const ENDS[] = {"\n", "\r\n", "\r", "\n\n", "\n \n"};
    for (size_t d = 0; d < sizeof DELIMITERS / sizeof *DELIMITERS; d++) {
        for (size_t e = 0; e < sizeof ENDS / sizeof *ENDS; e++) {
            const char *text = replace(replace("a,b,c\n" BODY, ',', DELIMITERS[d]), '\n', ENDS[e]);
            check(text, "", "a,b,c");
            check(prc_phrase(&pool, "\uFEFF%s", text), "", "a,b,c");
        }
    }
}

TEST(decimal_commas_and_thousands_are_understood)
{
    check(replace(replace("a,b,c\n" BODY, ',', ";"), '.', ","), "", "a,b,c");
    check(replace(replace("a,b,c\n" BODY, ',', "\t"), '.', ","), "", "a,b,c");
    check("a;b;c\n1,5;1.200;-3\n2,25;980;4\n0,5;1.010;8\n4;1.530;-1\n3,75;760;2\n2;1.115;7", "",
          "a,b,c");
    check("a,b,c\n1.5,\"1,200\",-3\n2.25,980,4\n0.5,\"1,010\",8\n4,1530,-1\n3.75,760,2\n2,1115,7",
          "", "a,b,c");
    check(
        "a,b,c\n1.5%,$1200,-3\n2.25%,$980,4\n0.5 %,$1010,8\n4%,$1530,-1\n3.75%,$760,2\n2%,$1115,7",
        "", "a,b,c");
}

TEST(an_ambiguous_mark_needs_the_option)
{
    precisio_value *table;
    const char *text = "a\tb\n1,200\t3\n980\t4\n";
    assert_refused(table_read(text, "", &table), "line 2: '1,200' may have a decimal mark");
    assert_ok(table_read(text, "decimal=comma", &table));
    assert_true(table_column(table, 0)[0] == 1.2);
    assert_ok(table_read(text, "decimal=point", &table));
    assert_true(table_column(table, 0)[0] == 1200);
    assert_refused(table_read("a\tb\n1.200\t3\n980\t4\n", "", &table), "line 2: '1.200'");
    assert_ok(table_read("a\tb\n1.200\t3\n0\t4\n", "", &table));
    assert_refused(table_read("a;b\n1.200;3\n980;4\n", "", &table), "--decimal");
}

TEST(what_surrounds_the_table_is_skipped)
{
    check("Results, 2024\n\nid,a,b,c\n" LABELLED, "", "a,b,c");
    assert_true(table_noted("above line 3"));
    check("sep=,\n# Exported: today\n# Version,2\nid,a,b,c\n" LABELLED, "", "a,b,c");
    check("Details,Values,,\nid,a,b,c\n" LABELLED ",,,\n,,,\n", "", "a,b,c");
    check("a,b,c\nmg,1/s,(%)\n" BODY "Source: our own\n", "", "a,b,c");
    check("id,a,b,c\n,mg,mg,g\n" LABELLED "Total,14,6595,17\nMean,2.3,1099,2.8\n", "", "a,b,c");
    assert_true(table_noted("row 8 ('Total', line 9) and row 9 ('Mean', line 10)"));
    check("a,b,c\n" BODY "14,6595,17\n", "", "a,b,c");
    check(replace("a,b,c\n" BODY, '\n', ",,\n"), "", "a,b,c");
    check("a,b,c,comment\n" BODY, "", "a,b,c");
}

TEST(row_names_are_no_variable)
{
    check("\"\",\"a\",\"b\",\"c\"\n" LABELLED, "", "a,b,c");
    check("a,b,c\n" LABELLED, "", "a,b,c");
    check(",V1,V2,V3\n" LABELLED, "", "V1,V2,V3");
    check(replace(",a,b,c\n" LABELLED, 's', "1"), "", "a,b,c");
    check(replace(replace("a,b,c\n" LABELLED, 's', ""), ',', " "), "", "a,b,c");
}

TEST(names_keep_their_text)
{
    check("\"1,6-x\",\"say \"\"b\"\"\", \u03B2 \n" BODY, "", "1,6-x,say \"b\",\u03B2");
    check(replace("2\"-O,'=b,'c\n" BODY, ',', "\t"), "", "2\"-O,=b,'c");
    check("a,a,a_2\n" BODY, "", "a,a_3,a_2");
    check("a,\xB5g,c\n" BODY, "encoding=windows-1252", "a,\u00B5g,c");
    check("# a,b,c\n" BODY, "", "a,b,c");
}

TEST(a_first_row_of_numbers_is_names_only_on_evidence)
{
    check(BODY, "", "V1,V2,V3");
    assert_true(table_noted("no header"));
    check("Sample,400.5,410.5,420.5\n" LABELLED, "", "400.5,410.5,420.5");
    check(",0,1,2\n" LABELLED, "", "0,1,2");
    check("7.5,3.5,9.5\n" BODY, "header=yes", "7.5,3.5,9.5");
    assert_refused(try_text(LABELLED, ""), "--header");
    check(LABELLED, "header=no", "V2,V3,V4");
}

TEST(samples_may_stand_in_columns)
{
    const char *text =
        "Samples\ts1\ts2\ts3\ts4\ts5\ts6\ts7\nGroups\tu\tu\tu\tu\tu\tu\tv\n"
        "a\t1.5\t2.25\t0.5\t4\t3.75\t2\t1\nb\t1200\t980\t1010\t1530\t760\t1115\t900\n"
        "c\t-3\t4\t8\t-1\t2\t7\t0\n";
    check(text, "transpose where=Groups=u group=Groups", "a,b,c");
    check(text, "transpose drop=s7", "a,b,c");
    check("A,B,C,D,E,F,name,\n1.5,2.25,0.5,4,3.75,2,a,\n1200,980,1010,1530,760,1115,b,\n"
          "-3,4,8,-1,2,7,c,\n",
          "transpose", "a,b,c");
    assert_refused(try_text("gene,a,b,c\n" LABELLED, ""), "--transpose");
    check("gene,a,b,c\n" LABELLED, "no-transpose", "a,b,c");
}

TEST(the_usual_spellings_of_missing_are_missing)
{
    static const char *const SPELLINGS[] = {"",     "NA", "N/A", "n/a", "NaN",     "null",
                                            "#N/A", ".",  "-",   "?",   "#DIV/0!", "\"\""};
    for (size_t k = 0; k < sizeof SPELLINGS / sizeof *SPELLINGS; k++) {
        assert_ok(try_text(prc_phrase(&pool, "a,b,c\n1,%s,5\n" BODY, SPELLINGS[k]), ""));
        assert_true(table_noted("the 1 cell "));
    }
}

TEST(damage_is_reported_with_its_place)
{
    assert_refused(try_text("a,b,c\r\n\r\n1,2,3\r\n1,2O,3\r\n" BODY, ""),
                   "row 2 (line 4), column 'b': '2O'");
    assert_refused(try_text("id,a,b,c\n\"x\ny\",1,2,3\nz,1,Inf,3\n" LABELLED, ""),
                   "('z', line 4), column 'b': 'Inf'");
    assert_refused(try_text("a,b,c\n" BODY "1,\"2,5\",3\n", ""), "'2,5' is not a number");
    assert_refused(try_text("a;b\n1.5;2.5\n3.5;0.5\n4.5;1.5\n1,5;2,5\n", ""),
                   "'1,5' is not a number");
    assert_refused(try_text("a,b,c\n" BODY "1,2", ""), "line 8 has 2 cells");
    assert_refused(try_text("a,b,c\n" BODY "1,2,5,3", ""), "line 8 has 4 cells");
    assert_refused(try_text("a,b,c\n1;2;3\n" BODY, ""), "line 2 has 1 cell ");
    assert_refused(try_text("id,a,b,c\n\"s0,1,2,3\n" LABELLED, ""), "line 2, column 1: a quote");
    assert_refused(try_text("id,a,b,c\n\"s0,1,2,3\n\"s9\",1,2,3\n" LABELLED, ""), "a quote");
    assert_refused(try_text("a,b,c\n" BODY "\xB5,1,2\n", ""), "line 8 is not UTF-8");
    assert_refused(try_text("a,b,c\n" BODY, "encoding=klingon"), "'klingon' is unknown");
    assert_refused(try_text("<?xml", ""), "save the table as CSV");
    assert_refused(try_text("\n\n", ""), "is empty");
    assert_refused(try_text("a,b,c\n", ""), "no rows");
    assert_refused(try_text(prc_phrase(&pool, "a,b,c\n" BODY "1,2,%0200000d\n", 1), ""),
                   "longer than the limit");
    assert_refused(precisio_read_table("/", NULL, &(precisio_value *){0}, context.error),
                   "directory");
}

TEST(utf16_needs_its_name)
{
    const char narrow[] = "a\tb\n1\t2\n";
    unsigned char wide[2 * sizeof narrow] = {0xFF, 0xFE};
    precisio_value *table;
    for (size_t k = 0; narrow[k]; k++) {
        wide[2 + 2 * k] = narrow[k];
    }
    const char *path = table_file(wide, sizeof wide);
    assert_refused(precisio_read_table(path, NULL, &table, context.error), "--encoding UTF-16");
    assert_ok(precisio_read_table(path, test_options("encoding=UTF-16"), &table, context.error));
    assert_true(test_at(test_keep(table), "b")->numbers[0] == 2);
}

TEST(a_late_cell_changes_how_its_whole_column_is_read)
{
    enum { LONG = 1000 };
    char *text = NEW(char, 20 * LONG), *end = stpcpy(text, "a;b;c\n");
    precisio_value *table;
    for (int i = 0; i < LONG; i++) {
        end = stpcpy(end, "1,250;07;3\n");
    }
    stpcpy(end, "0.5;x;3\n1.5;08;3\n");
    assert_ok(table_read(text, "", &table));
    assert_true(table_column(table, 0)[0] == 1250);
    assert_string_equal(table->items[1]->texts[0], "07");
    assert_int_equal(table->items[2]->count, LONG + 2);
}

RUN_TESTS(CASE(every_delimiter_and_line_end_reads_alike),
          CASE(decimal_commas_and_thousands_are_understood),
          CASE(an_ambiguous_mark_needs_the_option), CASE(what_surrounds_the_table_is_skipped),
          CASE(row_names_are_no_variable), CASE(names_keep_their_text),
          CASE(a_first_row_of_numbers_is_names_only_on_evidence),
          CASE(samples_may_stand_in_columns), CASE(the_usual_spellings_of_missing_are_missing),
          CASE(damage_is_reported_with_its_place), CASE(utf16_needs_its_name),
          CASE(a_late_cell_changes_how_its_whole_column_is_read))
