/* Compressed files, workbooks, and the files of SPSS and Stata. */
#include <archive.h>
#include <archive_entry.h>
#include <readstat.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/value.h"
#include "io/read/formats.h"
#include "support/scratch.h"
#include "table/cell.h"
#include "table/sheets.h"

enum { ROOM = 1 << 20 };
static unsigned char file[ROOM];
static size_t size;

static precisio_status try_file(const char *options, precisio_value **table)
{
    const precisio_status status =
        precisio_read_table(table_file(file, size), test_options(options), table, context.error);
    if (*table) {
        test_keep(*table);
    }
    return status;
}

static const precisio_value *read_file(const char *options)
{
    precisio_value *table;
    assert_ok(try_file(options, &table));
    return table;
}

#define assert_file_refused(options, words)                                                        \
    assert_refused(try_file(options, &(precisio_value *){0}), words)

static void append_gzip(const void *bytes, size_t count)
{
    z_stream stream = {.next_in = bytes,
                       .avail_in = (unsigned)count,
                       .next_out = file + size,
                       .avail_out = (unsigned)(ROOM - size)};
    assert_int_equal(deflateInit2(&stream, 9, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY),
                     Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    size += stream.total_out;
    deflateEnd(&stream);
}

TEST(gzip_is_unpacked_and_checked)
{
    size = 0;
    append_gzip("a,b\n1,2\n", 8);
    append_gzip("3,4\n", 4);
    assert_true(test_at(read_file(""), "b")->numbers[1] == 4);
    assert_file_refused("sheet=one", "no workbook");
    memset(file + size, 0, 500);
    size += 500;
    assert_true(test_at(read_file(""), "b")->numbers[1] == 4);
    file[size - 1] = 1;
    assert_file_refused("", "damaged gzip");
    size -= 500;
    file[size - 6] ^= 1;
    assert_file_refused("", "damaged gzip");
    size -= 9;
    assert_file_refused("", "cut short");
}

TEST(expansion_has_a_limit)
{
    size = 0;
    append_gzip(memset(NEW(char, ROOM), '\n', ROOM), ROOM);
    for (int k = 0; k < 8; k++, size *= 2) {
        memcpy(file + size, file, size);
    }
    assert_file_refused("", "expands past the limit");
}

static void add_part(struct archive *zip, const char *path, const char *text)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, path);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, (la_int64_t)strlen(text));
    assert_int_equal(archive_write_header(zip, entry), ARCHIVE_OK);
    archive_write_data(zip, text, strlen(text));
    archive_entry_free(entry);
}

static precisio_status read_zipped(const precisio_value *names, size_t count,
                                   precisio_value **result)
{
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_open_memory(zip, file, ROOM, &size);
    for (size_t k = 0; k < count; k++) {
        add_part(zip, names->texts[k], scratch_get(names->texts[k], NULL));
    }
    archive_write_free(zip);
    return precisio_read_result(table_file(file, size), result, context.error);
}

TEST(a_zip_of_a_result_is_read_as_its_folder_is)
{
    const precisio_value *fit = test_run("network", scratch_table("p=3 n=60"), "draws=20");
    precisio_value *folder, *zipped;
    scratch_enter();
    assert_ok(precisio_result_write(fit, ".", context.error));
    assert_ok(precisio_read_result(".", &folder, context.error));
    precisio_value *names = test_keep(prc_value_new_array(PRECISIO_TEXTS, 1, &(size_t){0}));
    const precisio_value *listed = test_at(test_keep(folder), "summary/files");
    prc_value_append_text(names, "summary.json");
    for (size_t k = 0; k < listed->count; k++) {
        prc_value_append_text(names, listed->texts[k]);
    }
    assert_refused(read_zipped(names, 0, &zipped), "not the folder of a result");
    assert_refused(read_zipped(names, 1, &zipped), "is missing");
    assert_ok(read_zipped(names, names->count, &zipped));
    assert_memory_equal(test_at(test_keep(zipped), "predictive_precision")->numbers,
                        test_at(folder, "predictive_precision")->numbers, 9 * sizeof(double));
    file[100] ^= 1; /* within the summary */
    assert_refused(precisio_read_result(table_file(file, size), &zipped, context.error), "damaged");
}

static void write_workbook(const char *rows)
{
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_open_memory(zip, file, ROOM, &size);
    add_part(
        zip, "xl/workbook.xml",
        "<workbook xmlns:r='r'><calcPr fullCalcOnLoad='1'/><sheets><sheet name='Plot' r:id='e'/>"
        "<sheet name='Old' state='hidden' r:id='b'/>"
        "<sheet name='Data' r:id='a'/></sheets></workbook>");
    add_part(zip, "xl/_rels/workbook.xml.rels",
             "<R><Relationship Id='a' Type='/worksheet' Target='/xl/one.xml'/><Relationship Id='b' "
             "Type='/worksheet' Target='two.xml'/>"
             "<Relationship Id='e' Type='/chartsheet' Target='chart.xml'/>"
             "<Relationship Id='c' Type='/styles' Target='styles.xml'/><Relationship Id='d' "
             "Type='/sharedStrings' Target='s.xml'/></R>");
    add_part(zip, "xl/styles.xml",
             "<s><numFmt numFmtId='164' formatCode='dd\\.mm\\.yy'/><numFmt numFmtId='165' "
             "formatCode='[Red]0 \"days\"'/>"
             "<numFmt numFmtId='166' formatCode='[$-407]mmmm'/>"
             "<numFmt numFmtId='167' formatCode='[h]:mm'/>"
             "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf numFmtId='0'/><xf "
             "numFmtId='164'/><xf numFmtId='165'/><xf numFmtId='166'/><xf "
             "numFmtId='167'/></cellXfs></s>");
    add_part(zip, "xl/s.xml",
             "<sst><si><r><t>say </t></r><r><t>\"a\"&#10;&amp; "
             "b</t></r><rPh><t>no</t></rPh></si><si><t>day</t></si></sst>");
    add_part(zip, "xl/one.xml", rows);
    add_part(
        zip, "xl/two.xml",
        "<x:w xmlns:x='x'><x:row><x:c><x:v>7</x:v></x:c><x:c><x:v>8</x:v></x:c></x:row></x:w>");
    archive_write_free(zip);
}

TEST(a_workbook_gives_its_first_visible_sheet)
{
    write_workbook("<w><row r='1'><c r='B1' t='inlineStr'><is><t>A title</t></is></c></row>"
                   "<row r='3'><c r='B3' t='s'><v>0</v></c><c t='s'><v>1</v></c><c "
                   "t='str'><f>A1</f><v>ok</v></c><c t='str'><v>z</v></c></row>"
                   "<row><c r='B4' s='2'><v>1.234</v></c><c s='1'><v>45351</v></c><c "
                   "t='b'><v>1</v></c><c><v>5</v></c></row>"
                   "<row r='9'><c r='B9'><v>492</v></c><c s='1'><v>36526.75</v></c><c r='E9' "
                   "s='1'/></row></w>");
    const precisio_value *table = read_file("");
    assert_memory_equal(test_at(table, "say \"a\" & b")->numbers, ((double[]){1.234, 492}),
                        2 * sizeof(double));
    assert_string_equal(test_at(table, "day")->texts[0], "2024-02-29");
    assert_string_equal(test_at(table, "day")->texts[1], "2000-01-01 18:00:00");
    assert_string_equal(test_at(table, "ok")->texts[0], "TRUE");
    assert_true(isnan(test_at(table, "z")->numbers[1]) &&
                test_at(table->labels, "lines")->numbers[1] == 9);
    assert_true(table_column(read_file("sheet=old"), 1)[0] == 8);
    assert_file_refused("sheet=New", "no sheet 'New'; --sheet takes one of 'Old' and 'Data'");
    size /= 2;
    assert_file_refused("", "damaged workbook");
    static const char *const DAMAGED[] = {
        "<w><row><c t='s'><v>2</v></c></row></w>", "<w><row r='9999999'/></w>",
        "<w><row><c r='ZZZZ1'/></row></w>", "<!DOCTYPE w [<!ENTITY a 'b'>]><w/>", "<w><row>"};
    for (size_t k = 0; k < sizeof DAMAGED / sizeof *DAMAGED; k++) {
        write_workbook(DAMAGED[k]);
        assert_file_refused("", "damaged workbook");
    }
}

#define WORD(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"
#define NUMBER(text) "<c><v>" text "</v></c>"
#define ROW(cells) "<row>" cells "</row>"

/* Writes a sheet whose header is a and b. */
static void write_sheet(const char *before, const char *rows, const char *after)
{
    write_workbook(
        prc_phrase(&pool, "<w>%s" ROW(WORD("a") WORD("b")) "%s%s</w>", before, rows, after));
}

static precisio_status try_cell(const char *cell, const char *options, const precisio_value **b)
{
    precisio_value *table;
    write_sheet("", prc_phrase(&pool, ROW(NUMBER("1.234") "%s") ROW(NUMBER("0.5") "<c/>"), cell),
                "");
    const precisio_status status = try_file(options, &table);
    assert_true(!table || test_at(table, "a")->numbers[0] == 1.234);
    *b = precisio_value_get(table, "b");
    return status;
}

TEST(a_number_typed_as_text_has_its_own_mark)
{
    const precisio_value *b;
    assert_refused(try_cell(WORD("9,040"), "", &b), "cell B2: the text '9,040'");
    assert_ok(try_cell(WORD("9,040"), "decimal=comma", &b));
    assert_true(b->numbers[0] == 9.04);
    assert_ok(try_cell(WORD("9,040"), "decimal=point", &b));
    assert_true(b->numbers[0] == 9040);
    write_sheet("", ROW(NUMBER("1.234") WORD("2,5")) ROW(WORD("9,040") WORD("0,25")), "");
    assert_memory_equal(test_at(read_file(""), "a")->numbers, ((double[]){1.234, 9.04}),
                        2 * sizeof(double));
}

TEST(a_formula_counts_only_if_it_was_calculated)
{
    const precisio_value *b;
    assert_refused(try_cell("<c><f>2*3</f><v>0</v></c>", "", &b), "B2 was never calculated");
    assert_refused(try_cell("<c><f>2*3</f><v/></c>", "", &b), "B2 was never calculated");
    assert_ok(try_cell("<c><f>2*3</f><v>6</v></c>", "", &b));
    assert_true(b->numbers[0] == 6);
    assert_ok(try_cell("<c t='str'><f>T(1)</f><v/></c>", "", &b));
}

TEST(months_are_dates_and_escapes_are_undone)
{
    const precisio_value *b;
    assert_ok(try_cell("<c s='3'><v>45351</v></c>", "", &b));
    assert_string_equal(b->texts[0], "2024-02-29");
    assert_ok(try_cell("<c s='4'><v>1.5</v></c>", "", &b));
    assert_true(b->numbers[0] == 1.5);
    assert_ok(try_cell(WORD("x_x000D_\n_x00B5_g a_x005F_x0031_ _x0000_"), "", &b));
    assert_string_equal(b->texts[0], "x \u00B5g a_x0031_ _x0000_");
}

TEST(merged_cells_fill_their_range_and_hidden_ones_are_noted)
{
    const char *rows = "<row hidden='1'>" NUMBER("1.5") WORD("ill") "</row>";
    for (int i = 1; i < 6; i++) {
        rows =
            prc_phrase(&pool, "%s" ROW(NUMBER("%d.25") "%s"), rows, i, i == 3 ? WORD("well") : "");
    }
    write_sheet("<col min='2' max='2' hidden='1'/>" ROW(WORD("A title")), rows,
                "<mergeCell ref='B6:B999'/><mergeCell ref='A1:B1'/><mergeCell ref='B3:B5'/>");
    const precisio_value *table = read_file(""), *notes = test_at(table->labels, "notes");
    assert_int_equal(test_at(table, "b")->count, 6);
    for (int i = 0; i < 6; i++) {
        assert_string_equal(test_at(table, "b")->texts[i], i < 3 ? "ill" : "well");
    }
    assert_non_null(strstr(notes->texts[1], "1 row that the sheet hides"));
    assert_non_null(strstr(notes->texts[2], "columns that the sheet hides"));
    write_sheet("", "<row r='1000000'><c r='XFD1000000'><v>1</v></c></row>",
                "<mergeCell ref='B1:XFD1000000'/>");
    assert_file_refused("", "expands past the limit");
}

TEST(dates_are_spelled_as_they_are_read)
{
    for (int day = -719000; day < 2900000; day += 997) {
        char text[PRC_DATE_SIZE];
        double days;
        prc_spell_date(day + 0.25, text);
        assert_true(prc_cell_date(text, &days) && days == day + 0.25);
    }
}

static ssize_t keep_bytes(const void *bytes, size_t count, void *unused)
{
    (void)unused;
    memcpy(file + size, bytes, count);
    size += count;
    return (ssize_t)count;
}

/* Twenty rows of an arm with labels, an item whose first cell is declared missing, a measurement,
 * a name, a date, and codes that are declared nominal or months. */
static void write_package(bool spss)
{
    readstat_writer_t *writer = readstat_writer_init();
    readstat_set_data_writer(writer, keep_bytes);
    readstat_label_set_t *arms = readstat_add_label_set(writer, READSTAT_TYPE_INT32, "arms");
    readstat_label_int32_value(arms, 1, "drug");
    readstat_label_int32_value(arms, 2, "placebo");
    readstat_variable_t *arm = readstat_add_variable(writer, "arm", READSTAT_TYPE_INT32, 0);
    readstat_variable_t *item = readstat_add_variable(writer, "item", READSTAT_TYPE_DOUBLE, 0);
    readstat_variable_t *dose = readstat_add_variable(writer, "dose", READSTAT_TYPE_DOUBLE, 0);
    readstat_variable_t *town = readstat_add_variable(writer, "town", READSTAT_TYPE_STRING, 8);
    readstat_variable_t *seen = readstat_add_variable(writer, "seen", READSTAT_TYPE_DOUBLE, 0);
    readstat_variable_t *code = readstat_add_variable(writer, "code1", READSTAT_TYPE_DOUBLE, 0);
    readstat_variable_set_label_set(arm, arms);
    readstat_variable_set_format(seen, spss ? "DATE11" : "%td");
    if (spss) {
        readstat_variable_add_missing_double_value(item, 8);
        readstat_variable_set_measure(code, READSTAT_MEASURE_NOMINAL);
        readstat_label_set_t *towns = readstat_add_label_set(writer, READSTAT_TYPE_STRING, "towns");
        readstat_label_string_value(towns, "K\u00F6ln", "Cologne");
        readstat_variable_set_label_set(town, towns);
    } else {
        readstat_variable_set_format(code, "%tm");
    }
    size = 0;
    assert_int_equal(
        (spss ? readstat_begin_writing_sav : readstat_begin_writing_dta)(writer, NULL, 20),
        READSTAT_OK);
    for (int i = 0; i < 20; i++) {
        readstat_begin_row(writer);
        readstat_insert_int32_value(writer, arm, 1 + i % 2);
        if (i == 0 && !spss) {
            readstat_insert_tagged_missing_value(writer, item, 'a');
        } else {
            readstat_insert_double_value(writer, item, i ? 1 + i * i % 5 : 8);
        }
        readstat_insert_double_value(writer, dose, sin(i));
        readstat_insert_string_value(writer, town, "K\u00F6ln");
        readstat_insert_double_value(writer, seen, spss ? 86400 : 1);
        readstat_insert_double_value(writer, code, i * i % 7);
        readstat_end_row(writer);
    }
    assert_int_equal(readstat_end_writing(writer), READSTAT_OK);
    readstat_writer_free(writer);
}

TEST(spss_and_stata_keep_their_labels_and_missing_codes)
{
    for (int spss = 0; spss < 2; spss++) {
        write_package(spss);
        const precisio_value *table = read_file("");
        assert_string_equal(test_at(table, "town")->texts[3], "K\u00F6ln");
        assert_string_equal(test_at(table, "seen")->texts[3], spss ? "1582-10-15" : "1960-01-02");
        assert_ok(prepare(table, "group=arm"));
        assert_string_equal(sheet_names(), "item,dose");
        assert_string_equal(sheet.labels[1], "placebo");
        assert_true(isnan(sheet.variables[0]->numbers[0]) &&
                    sheet.variables[1]->numbers[3] == sin(3));
        assert_ok(prepare(table, "where=arm=2"));
        assert_true(sheet.member[0] < 0 && sheet.member[1] == 0);
        assert_true(noted("'code1'  (--keep overrides this)"));
        assert_ok(prepare(table, "ordinal=code1 drop=arm"));
        assert_string_equal(sheet_names(), "item,dose,code1");
        assert_ok(prepare(table, "where=town=K\u00F6ln"));
        assert_true(!spss || prepare(table, "where=town=Cologne") == PRECISIO_OK);
        size -= 300;
        assert_file_refused("", "cannot be read as a file of");
    }
}

RUN_TESTS(CASE(gzip_is_unpacked_and_checked), CASE(a_zip_of_a_result_is_read_as_its_folder_is),
          CASE(expansion_has_a_limit), CASE(a_workbook_gives_its_first_visible_sheet),
          CASE(a_number_typed_as_text_has_its_own_mark),
          CASE(a_formula_counts_only_if_it_was_calculated),
          CASE(months_are_dates_and_escapes_are_undone),
          CASE(merged_cells_fill_their_range_and_hidden_ones_are_noted),
          CASE(dates_are_spelled_as_they_are_read),
          CASE(spss_and_stata_keep_their_labels_and_missing_codes))
