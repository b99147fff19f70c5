/* Any bytes give a message or a sound sheet: as a file, as the parts of a workbook, whose checksums
 * no mutation would pass, or as a table with its --samples. NULs divide the parts. */
#include <string.h>

#include <archive.h>
#include <archive_entry.h>

#include "analysis/settings.h"
#include "input.h"
#include "table/sheet.h"

enum { AS_FILE, AS_PARTS, WITH_SAMPLES, WRAPPINGS };

static const char *zip_parts(const char *bytes, size_t size)
{
    static const char *const PARTS[] = {"xl/workbook.xml", "xl/_rels/workbook.xml.rels",
                                        "xl/styles.xml", "xl/sharedStrings.xml",
                                        "xl/worksheets/sheet1.xml"};
    static uint8_t file[1 << 16];
    size_t used = 0, at = 0;
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_zip_set_compression_store(zip);
    archive_write_open_memory(zip, file, sizeof file, &used);
    for (size_t k = 0; k < sizeof PARTS / sizeof *PARTS && at < size; k++) {
        const size_t length = strnlen(bytes + at, size - at);
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, PARTS[k]);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_write_header(zip, entry);
        archive_write_data(zip, bytes + at, length);
        archive_entry_free(entry);
        at += length + 1;
    }
    archive_write_free(zip);
    return input_path(file, used);
}

static void prepare(const precisio_value *table, const precisio_value *options)
{
    precisio_error error;
    prc_context context = {.error = &error};
    prc_pool pool = {0};
    prc_settings settings;
    precisio_value *record = precisio_value_new(PRECISIO_RECORD);
    REQUIRE(!prc_settings_read(&context, PRC_NETWORK, options, record, &settings));
    prc_sheet sheet = {.context = &context, .pool = &pool, .options = &settings.table};
    const precisio_status status = prc_sheet_prepare(&sheet, table);
    REQUIRE(status == PRECISIO_OK || status == PRECISIO_BAD_INPUT);
    for (int j = 0; status == PRECISIO_OK && j < sheet.p; j++) {
        const prc_sheet_column *column = sheet.variables[j];
        REQUIRE(*column->name && (column->composition > 0) == (column->kind >= PRC_COUNTS));
        for (int i = 0; i < sheet.rows; i++) {
            const double x = column->numbers[i];
            REQUIRE(sheet.member[i] < 0 || isfinite(x) ||
                    (isnan(x) && !prc_sheet_is_below(column, i)));
        }
    }
    prc_pool_free(&pool);
    precisio_value_free(record);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const OPTIONS[][2] = {{"group", "g"},  {"transpose", "true"}, {"top", "2"},
                                             {"time", "day"}, {"subject", "name"},   {"keep", "g"}};
    if (size < 2) {
        return 0;
    }
    const int wrapping = (bytes[0] & 3) % WRAPPINGS;
    const char *text = (const char *)bytes + 1;
    const size_t first = wrapping == WITH_SAMPLES ? strnlen(text, size - 1) : size - 1;
    precisio_error error;
    precisio_value *options = precisio_value_new(PRECISIO_RECORD), *table;
    for (size_t k = 0; k < sizeof OPTIONS / sizeof *OPTIONS; k++) {
        if (bytes[0] >> (2 + k) & 1) {
            precisio_value_add_text(options, OPTIONS[k][0], OPTIONS[k][1]);
        }
    }
    if (first + 2 < size && !precisio_read_table(input_path(bytes + first + 2, size - first - 2),
                                                 NULL, &table, &error)) {
        precisio_value_adopt(options, "samples", table);
    }
    const char *path = wrapping == AS_PARTS ? zip_parts(text, first) : input_path(bytes + 1, first);
    if (precisio_read_table(path, NULL, &table, &error) == PRECISIO_OK) {
        prepare(table, options);
    }
    precisio_value_free(table);
    precisio_value_free(options);
    return 0;
}
