/* One table, laid out as instruments and repositories write it. */
#include "table/sheets.h"

enum { ROWS = 24, P = 8 };
static double cells[ROWS][P];

/* Amounts whose levels differ from one variable to the next. */
static void make_cells(uint64_t seed)
{
    const precisio_value *table = table_of_chains(ROWS, P, seed);
    for (int k = 0; k < ROWS * P; k++) {
        const int j = k % P;
        cells[k / P][j] = round(1e4 * exp(5 * j % P + 0.3 * table_column(table, j)[k / P])) / 100;
    }
}

#define JOIN(...) prc_phrase(&pool, __VA_ARGS__)

/* `format` takes the index from 1, any number of times. */
static const char *numbered(const char *format, int count)
{
    const char *text = "";
    for (int k = 1; k <= count; k++) {
        text = JOIN("%s%s", text, JOIN(format, k, k, k, k));
    }
    return text;
}

/* A line for each sample, or else for each variable, with formats for what goes around its cells.
 */
static const char *body(bool by_sample, const char *before, const char *cell, const char *after)
{
    const char *text = "";
    for (int a = 0; a < (by_sample ? ROWS : P); a++) {
        text = JOIN("%s%s", text, JOIN(before, a + 1, 31 * (a + 5) % 17, a + 1));
        for (int b = 0; b < (by_sample ? P : ROWS); b++) {
            text = JOIN("%s%s", text, JOIN(cell, by_sample ? cells[a][b] : cells[b][a]));
        }
        text = JOIN("%s%s\n", text, JOIN(after, a + 1));
    }
    return text;
}

static void check_cells(const char *first_name)
{
    assert_int_equal(sheet.p, P);
    assert_int_equal(rows_in_use(), ROWS);
    assert_string_equal(sheet.variables[0]->name, first_name);
    for (int i = 0, row = 0; i < sheet.rows; row += sheet.member[i++] >= 0) {
        for (int j = 0; j < P && sheet.member[i] >= 0; j++) {
            assert_true(sheet.variables[j]->numbers[i] == cells[row][j]);
        }
    }
}

static void check(const char *text, const char *options, const char *first_name)
{
    assert_ok(prepare_text(text, options));
    check_cells(first_name);
}

TEST(variables_in_rows_are_turned_where_that_is_plain)
{
    make_cells(1);
    const char *samples = numbered("\tS%d", ROWS);
    check(JOIN("# From a biom file\n#OTU ID%s\ttaxonomy\n%s", samples,
               body(false, "OTU_%d", "\t%.2f", "\tk__Bacteria; g__%d")),
          "", "OTU_1");
    assert_true(noted("Used 24 samples and 8 variables: 'OTU_1', 'OTU_2'"));
    const char *annotated =
        JOIN("database_identifier\tmetabolite_identification\tdepth\tmass_to_charge%s\n%s", samples,
             body(false, "\tacid %d\t-%d000\t18%d.07", "\t%.2f", ""));
    check(annotated, "transpose drop=depth", "acid 1");
    check(annotated, "", "acid 1");
    assert_true(
        noted("annotations, not samples: 'database_identifier', 'depth' and 'mass_to_charge'"));
    check(JOIN("Protein IDs\tScore\tPeptides%s\tReverse\n%sREV__P9\t3\t1%s\t+\n",
               numbered("\tLFQ intensity a%d", ROWS), body(false, "P0%d\t%d.5\t%d", "\t%.2f", "\t"),
               numbered("\t%d", ROWS)),
          "", "P01");
    assert_string_equal(sheet.columns[0].texts[2], "a1");
}

TEST(cells_are_samples_and_a_numbered_taxon_is_no_heading)
{
    make_cells(1);
    check(JOIN("%s\n%s", numbered(",AAACCTGAGAAACCAT-%d", ROWS), body(false, "RPL%d", ",%.2f", "")),
          "", "RPL1");
    check(JOIN("otu1%s\n%s", numbered(",otu1%d", P), body(true, "%d%d", ",%.2f", "")), "drop=otu1",
          "otu11");
    check(JOIN(",3.5,1.5,8.5,2.5,7.5,4.5,6.5,5.5\n%s", body(true, "%d", ",%.2f", "")), "", "3.5");
}

TEST(a_doubtful_orientation_is_refused_with_both_remedies)
{
    make_cells(2);
    const char *text = JOIN("%s\n%s", numbered(",TCGA-%d", ROWS), body(false, "%c", ",%.2f", ""));
    char *named = prc_pool_copy(&pool, text, strlen(text) + 1, 1);
    for (char *c = named; *c; c++) {
        *c = (char)(*c >= 1 && *c <= P ? 'A' + *c - 1 : *c);
    }
    assert_refused(prepare_text(named, ""),
                   "--transpose if the samples are in columns, or --no-transpose");
    check(named, "transpose", "A");
    assert_ok(prepare_text(named, "no-transpose"));
    assert_int_equal(sheet.p, ROWS);
}

TEST(samples_in_rows_are_not_doubted_for_a_common_factor)
{
    static const char *const NAMES[][2] = {
        {"", "S%.0f"}, {"", "r%.0f"}, {"name", "%.0f-b"}, {"", "%.0f"}};
    for (int k = 0; k < 8; k++) {
        precisio_value *table = table_of_chains(60, 12, k);
        const double *factor = table_column(table_of_chains(60, 1, k + 50), 0);
        double *numbers = NEW(double, 60);
        for (int i = 0; i < 60; i++) {
            numbers[i] = i;
            for (int j = 0; j < 12; j++) {
                const double x = table_column(table, j)[i] + 3 * factor[i];
                table_column(table, j)[i] = k < 4 ? x : fmin(5, fmax(1, round(3 + x)));
            }
        }
        precisio_value *names = table_add_spelled(table, NAMES[k % 4][0], numbers, NAMES[k % 4][1]);
        for (int i = 0; i < 60 && k % 4 == 3; i++) { /* people, and traits */
            precisio_value_set_text(names, i, JOIN("%c%cn", 'A' + i / 20, 'a' + i % 20));
            *table->items[i % 12]->name = (char)(k < 4 ? 'a' + i % 12 : 'S');
        }
        assert_ok(prepare(table, ""));
        assert_int_equal(sheet.p, 12);
    }
}

TEST(a_table_between_markers_brings_its_labels)
{
    make_cells(3);
    const char *table = body(false, "\"%d_at\"", "\t%.2f", "");
    const char *geo = JOIN(
        "!Series_title\t\"A \"quoted\" title\"\n\n!Sample_title%s\n!Sample_characteristics_ch1%s\n"
        "!Sample_characteristics_ch1%s\n!series_matrix_table_begin\n\"ID_REF\"%s\n%s",
        numbered("\t\"liver %d\"", ROWS), numbered("\t\"state: ill\"\t\"state: well\"", ROWS / 2),
        numbered("\t\"age: %d.5\"", ROWS), numbered("\t\"GSM%d\"", ROWS), table);
    assert_refused(prepare_text(geo, ""), "cut short");
    check(JOIN("%s!series_matrix_table_end\n", geo), "group=state adjust=age", "1_at");
    assert_string_equal(sheet.labels[1], "well");
    check(JOIN("#METABOLOMICS "
               "WORKBENCH\r\nMS_METABOLITE_DATA:UNITS\tarea\r\nMS_METABOLITE_DATA_START\r\nSamples%"
               "s\r\nFactors%s\r\n"
               "%sMS_METABOLITE_DATA_END\nMETABOLITES_START\nname\tmz\n1_at\t100\n",
               numbered("\t%d", ROWS), numbered("\tDiet:a | Sex:f\tDiet:a | Sex:m", ROWS / 2),
               table),
          "transpose group=Sex", "1_at");
    assert_true(sheet.group_count == 2 && sheet.member[1] == 1);
}

TEST(repeated_and_second_channel_characteristics_are_kept)
{
    static const char *const LINES[][3] = {{"ch1", "drug: a|b", "drug"},
                                           {"ch1", "drug: c", "drug_2"},
                                           {"ch2", "drug: d", "drug_ch2"},
                                           {"ch1", "e", "characteristics"}};
    const char *text = "";
    make_cells(3);
    for (int k = 0; k < 4; k++) {
        text = JOIN("%s!Sample_characteristics_%s%s\n", text, LINES[k][0],
                    numbered(JOIN("\t%s", LINES[k][1]), ROWS));
    }
    text = JOIN("%s!series_matrix_table_begin\nID_REF%s\n%s!series_matrix_table_end\n", text,
                numbered("\tGSM%d", ROWS), body(false, "p%d", "\t%.2f", ""));
    for (int k = 0; k < 4; k++) {
        check(text, JOIN("where=%s=%s", LINES[k][2], LINES[k][1] + (k < 3 ? 6 : 0)), "p1");
    }
}

TEST(json_is_named)
{
    assert_refused(prepare_text("{\n \"id\":null,\n \"rows\":[]}", ""), "biom convert");
    assert_refused(prepare_text("[{\"a\":1},{\"a\":2}]", ""), "is JSON");
}

TEST(labels_are_joined_by_name)
{
    make_cells(4);
    const char *text = JOIN("name%s\n%s", numbered(",S%d", ROWS), body(false, "m%d", ",%.2f", ""));
    const char *labels = "";
    for (int i = 2; i <= ROWS + 1; i++) {
        labels = JOIN("%d,s%d,%s,%d.5\n%s", ROWS + 2 - i, i, i % 2 ? "odd" : "even", i * i, labels);
    }
    static const char *const LAST[] = {"0,s1,odd,3\n", "", "0,s2,odd,3\n"};
    static const char *const ERRORS[] = {NULL, "no row for 1 sample, 'S1'",
                                         "more than one row for 's2'"};
    for (int k = 0; k < 3; k++) {
        precisio_value *samples, *options = test_options("group=side");
        assert_ok(table_read(JOIN("n,tube,side,weight\n%s%s", labels, LAST[k]), "", &samples));
        precisio_value_add_copy(options, "samples", samples);
        const precisio_status status = prepare_file(text, strlen(text), options);
        if (ERRORS[k]) {
            assert_refused(status, ERRORS[k]);
        } else {
            assert_ok(status);
            check_cells("m1");
            assert_true(strcmp(sheet.labels[0], "odd") == 0 && sheet.member[4] == 0 &&
                        sheet.member[5] == 1);
        }
    }
}

static const char *statistic(const char *title, int which)
{
    const char *line = title;
    for (int j = 0; j < P; j++) {
        double s[] = {INFINITY, -INFINITY, 0};
        for (int i = 0; i < ROWS; i++) {
            s[0] = fmin(s[0], cells[i][j]), s[1] = fmax(s[1], cells[i][j]),
            s[2] += cells[i][j] / ROWS;
        }
        line = JOIN("%s,%.2f", line, which < 3 ? s[which] : s[0] / 3);
    }
    return line;
}

TEST(rows_about_the_columns_are_no_samples)
{
    make_cells(5);
    const char *header = JOIN("id%s", numbered(",m%d", P)), *rows = body(true, "S%d", ",%.2f", "");
    const char *foot =
        JOIN("%s\n%s%s\n%s\n", header, rows, statistic("kleinster", 0), statistic("Max", 1));
    check(foot, "", "m1");
    foot = JOIN("%sCV%s\n", foot, numbered(",0.%d", P));
    assert_refused(prepare_text(foot, ""), "--drop 'CV'");
    check(foot, "drop=CV", "m1");
    check(JOIN("%s\n%s%s\n", header, rows, statistic("", 2)), "", "m1");
    check(JOIN("%s\nm/z%s\n%s\n%s", header, numbered(",%d50.07", P), statistic("LOD", 3), rows), "",
          "m1");
    assert_ok(prepare_text(JOIN("%s\n%s%s\n", header, rows, statistic("S99", 3)), ""));
    assert_int_equal(rows_in_use(), ROWS + 1);
    assert_ok(prepare_text(JOIN("%s\nS0%s\n%s", header, numbered(",ND", P), rows), ""));
    assert_true(rows_in_use() == ROWS + 1 && sheet.variables[0]->below[0]);
}

TEST(samples_stay_whatever_their_names_and_levels)
{
    static const char *const NAMES[] = {"ctrl%d", "Max", "SD", "RI", "Pond %d", "weight"};
    for (int seed = 0; seed < 30; seed++) {
        make_cells(seed);
        const char *text = JOIN("sample%s\n", numbered(",m%d", P));
        for (int i = 0; i < ROWS; i++) {
            const bool odd = seed % 2 ? i < 1 + seed / 3 : i >= ROWS - 1 - seed / 3;
            text = JOIN("%s%s", text, JOIN(odd ? NAMES[seed / 2 % 6] : "pat%d", i + 1));
            for (int j = 0; j < P; j++) {
                cells[i][j] *= odd ? 2 : 1;
                text = JOIN("%s,%.2f", text, cells[i][j]);
            }
            text = JOIN("%s\n", text);
        }
        check(text, "", "m1");
    }
}

TEST(a_row_with_a_group_is_a_sample)
{
    make_cells(5);
    const char *text = JOIN("id%s,g\n%s%s,a\n", numbered(",m%d", P),
                            body(true, "S%d", ",%.2f", ",a"), statistic("Mean", 2));
    check(text, "", "m1");
    assert_ok(prepare_text(text, "group=g"));
    assert_int_equal(rows_in_use(), ROWS + 1);
}

static const char *sources(const char *names)
{
    const char *line = "";
    for (int length; *names; names += length + (names[length] == ' ')) {
        length = (int)strcspn(names, " ");
        line = JOIN("%s,\"{\"\"ImportId\"\":\"\"%.*s\"\"}\"", line, length, names);
    }
    return line;
}

TEST(a_surveys_own_records_and_trials_are_no_data)
{
    static const char *const STATUS[][2] = {
        {"0", "1"}, {"16", "2"}, {"IP Address", "Survey Preview"}};
    make_cells(6);
    for (int k = 0; k < 3; k++) {
        const char *answers = body(true, JOIN("R_%%d,%%d1,%s", STATUS[k][0]), ",%.2f", ",%d.25");
        check(JOIN("ResponseId,Duration,Status%s,Q9_Page Submit\nID,Seconds,Type%s,Timing\n%s%s%s\n"
                   "R_0,5,%s%s,0.5\n%s",
                   numbered(",Q%d", P), numbered(",\"Well, how is item %d?\"", P),
                   sources("_recordId duration status") + 1, sources(numbered("QID%d ", P)),
                   sources("QID9_PAGE_SUBMIT"), STATUS[k][1], numbered(",%d", P), answers),
              "", "Q1");
        assert_true(noted("1 row from previews or tests"));
    }
}

TEST(quantities_are_found_under_any_spelling_and_without_their_totals)
{
    make_cells(9);
    const char *const headers[] = {
        JOIN("Protein.IDs\tIntensity\tIntensity.a1\tScore%s",
             numbered("\tLFQ.intensity.a%d", ROWS)),
        JOIN("protein_ids\tintensity\tintensity_a1\tscore%s",
             numbered("\tlfq_intensity_a%d", ROWS)),
        JOIN("Protein IDs\tIntensity L\tIntensity H\tIntensity 7%s",
             numbered("\tIntensity L %d\tIntensity H %d", ROWS / 2)),
        JOIN("Protein IDs\tIntensity\tReporter intensity corrected 1\t"
             "Reporter intensity corrected 2%s",
             numbered("\tReporter intensity corrected 1 x%d\tReporter intensity corrected 2 x%d",
                      ROWS / 2))};
    for (int k = 0; k < 4; k++) {
        check(JOIN("%s\tPotential.contaminant\n%sCON__P9\t1\t2\t3%s\t+\n", headers[k],
                   body(false, "P0%d\t%d\t%d\t5", "\t%.2f", "\t"), numbered("\t%d", ROWS)),
              "", "P01");
    }
}

TEST(metabolites_are_called_by_their_names)
{
    make_cells(10);
    const char *header =
        JOIN("database_identifier\tmetabolite_identification%s\n", numbered("\tS%d", ROWS));
    check(JOIN("%s%s", header, body(false, "CHEBI:%d\tacid %d", "\t%.2f", "")), "", "acid 2");
    check(JOIN("%s%s", header, body(false, "CHEBI:%d\tunknown", "\t%.2f", "")), "", "CHEBI:1");
}

TEST(a_formats_list_of_samples_is_not_doubted)
{
    make_cells(11);
    for (int j = 0; j < P; j++) {
        cells[0][j] *= 1024;
        cells[ROWS - 1][j] *= 1024;
    }
    check(JOIN("MS_METABOLITE_DATA_START\nSamples\tweight%s\ttotal\n%sMS_METABOLITE_DATA_END\n",
               numbered("\tS%d", ROWS - 2), body(false, "m%d", "\t%.2f", "")),
          "", "m1");
}

TEST(dates_and_names_made_of_digits_are_no_data)
{
    make_cells(7);
    check(JOIN("taken%s\n%s", numbered(",m%d", P), body(true, "202403%02d", ",%.2f", "")), "",
          "m1");
    const char *counts = body(true, "%d.110", ",%.0f", "");
    assert_ok(prepare_text(
        JOIN("\"\",726792,548374,981016,691687,505760,826977,594648,728186\n%s", counts), ""));
    assert_true(rows_in_use() == ROWS && strcmp(sheet.variables[0]->name, "726792") == 0);
}

TEST(a_space_in_an_aligned_name_shifts_nothing)
{
    make_cells(8);
    const char *right = "", *left = "";
    for (int j = 0; j < P; j++) {
        right = JOIN("%s%21s", right, j == 0 ? "total malic acid" : JOIN("m%d", j));
        left = JOIN("%s%-21s", left, j == 0 ? "total malic acid" : JOIN("m %d", j));
    }
    check(JOIN("  wine   %s\n%s", right, body(true, "Pinot %-3d", "%21.2f", "")), "",
          "total malic acid");
    check(JOIN("   %s\n%s", right, body(true, "%-3d", "%21.2f", "")), "", "total malic acid");
    check(JOIN("%s\n%s", left, body(true, "", "%-21.2f", "")), "", "total malic acid");
    check(JOIN("%s\n%s", numbered("m%d ", P), body(true, "", "%21.2f", "")), "", "m1");
    assert_refused(
        prepare_text(JOIN("malic %s\n%s", numbered("m%d ", P), body(true, "", "%.2f ", "")), ""),
        "put quotes around a name");
}

RUN_TESTS(CASE(variables_in_rows_are_turned_where_that_is_plain),
          CASE(cells_are_samples_and_a_numbered_taxon_is_no_heading),
          CASE(a_doubtful_orientation_is_refused_with_both_remedies),
          CASE(samples_in_rows_are_not_doubted_for_a_common_factor),
          CASE(a_table_between_markers_brings_its_labels),
          CASE(repeated_and_second_channel_characteristics_are_kept), CASE(json_is_named),
          CASE(labels_are_joined_by_name), CASE(rows_about_the_columns_are_no_samples),
          CASE(samples_stay_whatever_their_names_and_levels), CASE(a_row_with_a_group_is_a_sample),
          CASE(a_surveys_own_records_and_trials_are_no_data),
          CASE(quantities_are_found_under_any_spelling_and_without_their_totals),
          CASE(metabolites_are_called_by_their_names),
          CASE(a_formats_list_of_samples_is_not_doubted),
          CASE(dates_and_names_made_of_digits_are_no_data),
          CASE(a_space_in_an_aligned_name_shifts_nothing))
