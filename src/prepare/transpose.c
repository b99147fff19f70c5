/* --transpose: the header becomes a column of sample names, and a column becomes the header. */
#include "prepare/cell.h"
#include "prepare/phrase.h"
#include "prepare/sheet.h"

static bool holds_names(const prc_sheet *sheet, int j)
{
    const prc_sheet_column *column = &sheet->columns[j];
    return !column->numeric || (!*column->name && *sheet->columns[sheet->width - 1].name) ||
           prc_names_identifiers(column->name, true) ||
           prc_cell_is_one_of(column->name, "name|samples|variable|feature|gene|probe|otu|"
                                            "metabolite|compound|peak|bin|mz|m/z|mass|ppm|"
                                            "wavelength|wavenumber");
}

/* The column that names the variables, or -1. Row numbers may stand before it. */
static int find_names(const prc_sheet *sheet)
{
    if (!holds_names(sheet, 0)) {
        return -1;
    }
    return sheet->width > 1 && sheet->columns[0].numeric && !sheet->columns[1].numeric ? 1 : 0;
}

precisio_status prc_sheet_transpose(prc_sheet *sheet)
{
    prc_pool *pool = sheet->pool;
    const int names = find_names(sheet), rows = sheet->width - names - 1, width = sheet->rows + 1;
    const prc_sheet_column *samples = sheet->columns + names + 1;
    if (rows == 0 || width > PRC_MAX_COLUMNS) {
        return PRC_REFUSE(sheet->context,
                          "with --transpose the table has %d samples and %d variables: leave it "
                          "out if the samples are in rows",
                          rows, width - 1);
    }
    const size_t cells = (size_t)rows * (size_t)width;
    prc_sheet_column *columns = PRC_NEW(pool, prc_sheet_column, width);
    double *numbers = PRC_NEW(pool, double, cells);
    const char **texts = PRC_NEW(pool, const char *, cells);
    if (pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    columns[0] = (prc_sheet_column){
        .name = names < 0 ? "" : sheet->columns[names].name, .numbers = numbers, .texts = texts};
    for (int i = 0; i < rows; i++) {
        numbers[i] = NAN;
        texts[i] = *samples[i].name ? samples[i].name : prc_phrase(pool, "%d", i + 1);
    }
    for (int j = 1; j < width; j++) {
        const char *name = names < 0 ? NULL : prc_sheet_label(sheet, &sheet->columns[names], j - 1);
        numbers += rows;
        texts += rows;
        columns[j] = (prc_sheet_column){.name = name ? name : "", .numbers = numbers};
        for (int i = 0; i < rows; i++) {
            numbers[i] = samples[i].numbers[j - 1];
            if (samples[i].texts && samples[i].texts[j - 1]) {
                texts[i] = samples[i].texts[j - 1];
                columns[j].texts = texts;
            }
        }
    }
    sheet->columns = columns;
    sheet->rows = rows;
    sheet->width = width;
    sheet->lines = NULL;
    sheet->transposed = true;
    return PRC_CHECK(sheet->context, pool);
}
