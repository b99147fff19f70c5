/* --transpose: the header becomes a column of sample names, and a column becomes the header. */
#include "base/phrase.h"
#include "table/cell.h"
#include "table/sheet.h"

/* Whether the first column holds numbers that name the variables. */
static bool starts_with_numbering(const prc_sheet *sheet)
{
    const prc_sheet_column *first = sheet->columns;
    return first->numeric &&
           ((!*first->name && *sheet->columns[sheet->width - 1].name) ||
            prc_names_identifiers(first->name, true) ||
            prc_cell_is_one_of(first->name, "name|samples|variable|feature|gene|probe|otu|"
                                            "metabolite|compound|peak|bin|mz|m/z|mass|ppm|"
                                            "wavelength|wavenumber"));
}

/* The column that names the variables: the first of words, or else a numbering, or else -1. */
static int find_names(const prc_sheet *sheet)
{
    const bool numbered = starts_with_numbering(sheet);
    for (int j = 0; j < sheet->width && !(numbered && j > 1); j++) {
        if (!sheet->columns[j].numeric && prc_sheet_word(&sheet->columns[j], sheet->rows / 2)) {
            return j;
        }
    }
    return numbered ? 0 : -1;
}

/* The columns that are samples, or NULL. */
static prc_sheet_column *list_samples(const prc_sheet *sheet, int names, int *count)
{
    prc_sheet_column *samples = PRC_NEW(sheet->pool, prc_sheet_column, sheet->width);
    *count = 0;
    for (int j = starts_with_numbering(sheet); samples && j < sheet->width; j++) {
        if (j != names && (sheet->columns[j].numeric || *sheet->columns[j].name)) {
            samples[(*count)++] = sheet->columns[j];
        }
    }
    return samples;
}

precisio_status prc_sheet_transpose(prc_sheet *sheet)
{
    prc_pool *pool = sheet->pool;
    const int names = find_names(sheet), width = sheet->rows + 1;
    int rows;
    const prc_sheet_column *samples = list_samples(sheet, names, &rows);
    if (!samples) {
        return PRC_NO_MEMORY(sheet->context);
    }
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
    columns[0] = (prc_sheet_column){.name = names < 0 ? "sample" : sheet->columns[names].name,
                                    .numbers = numbers,
                                    .texts = texts};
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
