/* Matrix Market files, alone and with the names that 10x Genomics puts beside them. */
#include "base/phrase.h"
#include "support/scratch.h"
#include "support/tables.h"

#define BANNER "%%MatrixMarket matrix coordinate integer general\n"
#define SMALL BANNER "3 2 3\n1 1 5\n3 2 7\n2 2 1\n"

static precisio_value *table;

static precisio_status load(const char *path, const char *options)
{
    const precisio_status status =
        precisio_read_table(path, test_options(options), &table, context.error);
    if (table) {
        test_keep(table);
    }
    return status;
}

static precisio_status load_text(const char *text)
{
    scratch_enter();
    scratch_put("matrix.mtx", text);
    return load("matrix.mtx", "no-transpose");
}

TEST(every_spelling_gives_the_same_cells)
{
    static const char *const TEXTS[] = {
        SMALL, "\uFEFF" SMALL "\n\n",
        "%%MatrixMarket MATRIX Coordinate Real General\r\n%a \"comment\r\n\r\n% b\r\n"
        " 3\t2  4\r\n1\t1\t5.0\r\n3 2 3e0\r\n2 2 1\r\n3 2 4",
        "%%MatrixMarket matrix array real general\n3 2\n5\n0\n0\n0\n1\n7\n"};
    for (size_t k = 0; k < sizeof TEXTS / sizeof *TEXTS; k++) {
        assert_ok(load_text(TEXTS[k]));
        assert_int_equal(table->count, 2);
        assert_memory_equal(table_column(table, 0), ((double[]){5, 0, 0}), 3 * sizeof(double));
        assert_memory_equal(table_column(table, 1), ((double[]){0, 1, 7}), 3 * sizeof(double));
    }
    assert_ok(load_text("%%MatrixMarket matrix coordinate pattern general\n2 1 1\n2 1\n"));
    assert_memory_equal(table_column(table, 0), ((double[]){0, 1}), 2 * sizeof(double));
}

TEST(a_damaged_file_is_refused)
{
    static const char *const CASES[][2] = {
        {BANNER, "cut short"},
        {BANNER "3 2 3\n1 1 5\n", "cut short after 1 "},
        {SMALL "1 2 1\n", "line 6 is past the 3 entries"},
        {BANNER "3 2\n", "line 2 must give"},
        {BANNER "0 2 0\n", "line 2 must give"},
        {BANNER "3 2 1\n0 1 5\n", "line 3 is no entry"},
        {BANNER "3 2 1\n1 3 5\n", "line 3 is no entry"},
        {BANNER "3 2 1\n1.5 1 5\n", "line 3 is no entry"},
        {BANNER "3 2 1\n1 1\n", "line 3 is no entry"},
        {BANNER "3 2 1\n1 1 five\n", "line 3 is no entry"},
        {BANNER "1000000 100000000 0\n", "memory"},
        {"%%MatrixMarket", "no table of samples"},
        {"%%MatrixMarket matrix coordinate real symmetric\n2 2 0\n", "no table of samples"},
        {"%%MatrixMarket matrix coordinate complex general\n2 2 0\n", "no table of samples"}};
    for (size_t k = 0; k < sizeof CASES / sizeof *CASES; k++) {
        assert_refused(load_text(CASES[k][0]), CASES[k][1]);
    }
}

TEST(the_names_beside_it_say_which_are_the_samples)
{
    scratch_enter();
    scratch_put("GSM1_matrix.mtx", SMALL);
    assert_refused(load("GSM1_matrix.mtx", ""), "give --transpose");
    scratch_put("GSM1_barcodes.tsv", "AAAC-1\nAAAG-1\n");
    scratch_put("GSM1_features.tsv", "E1\tCD4\tGene Expression\nA1\tCD4\tAntibody Capture\n"
                                     "E2\tLYZ\tGene Expression\n");
    assert_ok(load("./GSM1_matrix.mtx", ""));
    assert_int_equal(table->count, 3);
    assert_memory_equal(test_at(table, "CD4")->numbers, ((double[]){5, 0}), 2 * sizeof(double));
    assert_memory_equal(test_at(table, "LYZ")->numbers, ((double[]){0, 7}), 2 * sizeof(double));
    assert_string_equal(table->items[2]->texts[1], "AAAG-1");
    assert_non_null(strstr(test_at(table->labels, "notes")->texts[0], "1 feature of other kinds"));

    scratch_put("matrix.mtx", SMALL);
    scratch_put("genes.tsv", "a\nb\n");
    assert_ok(load(".", ""));
    assert_memory_equal(test_at(table, "b")->numbers, ((double[]){0, 1, 7}), 3 * sizeof(double));
    scratch_put("barcodes.tsv", "barcode\nw\nx\ny\n");
    assert_refused(load("matrix.mtx", ""), "barcodes.tsv has 4 lines");
}

/* The names are those that would turn a plain table, or make a summary of a row. */
TEST(it_is_fitted_as_the_same_table_in_rows_is)
{
    enum { ROWS = 30, P = 4 };
    const precisio_value *plain = table_of_chains(ROWS, P, 1);
    const char *text = prc_phrase(&pool, "%s%d %d %d\n", BANNER, P, ROWS, P * ROWS), *names = "";
    for (int i = 0; i < ROWS; i++) {
        names = i ? prc_phrase(&pool, "%sENSG%011d\n", names, i) : "Total\n";
        for (int j = 0; j < P; j++) {
            text =
                prc_phrase(&pool, "%s%d %d %.17g\n", text, j + 1, i + 1, table_column(plain, j)[i]);
        }
    }
    scratch_enter();
    scratch_put("counts.mtx", text);
    scratch_put("barcodes.tsv", names);
    scratch_put("genes.tsv", "1\tsample1\n2\tsample2\n3\tsample3\n4\tsample4\n");
    prc_dataset expected, found;
    assert_ok(table_prepare(plain, "", &expected));
    for (int told = 0; told < 2; told++) {
        assert_ok(load("counts.mtx", told ? "transpose" : ""));
        assert_ok(table_prepare(table, told ? "transpose" : "", &found));
        assert_string_equal(table_names(&found), "sample1,sample2,sample3,sample4");
        assert_near(table_distance(found.groups, expected.groups), 0, 1e-12);
        assert_int_equal(table_noted("has no effect"), told);
    }
}

RUN_TESTS(CASE(every_spelling_gives_the_same_cells), CASE(a_damaged_file_is_refused),
          CASE(the_names_beside_it_say_which_are_the_samples),
          CASE(it_is_fitted_as_the_same_table_in_rows_is))
