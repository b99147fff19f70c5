/* The header becomes a column of sample names, and a column becomes the header. An annotation
 * becomes a row that is left out, so that --drop may still name it. */
#include "base/phrase.h"
#include "table/axes.h"
#include "table/exports.h"

/* Lists the columns that become rows, and notes the annotations among them. */
static int list_rows(const prc_sheet *sheet, const prc_axes *axes, int *sources, const char **names)
{
    int rows = 0;
    size_t annotations = 0;
    for (int j = 0; j < sheet->width; j++) {
        const char *name = sheet->columns[j].name;
        if (j != axes->names && (axes->samples[j] || *name)) {
            sources[rows++] = j;
            names[annotations] = name;
            annotations += !axes->samples[j];
        }
    }
    if (annotations > 0) {
        prc_note(sheet->context, "Left out as annotations, not samples: %s.",
                 prc_phrase_names(sheet->pool, names, annotations, PRC_NAMES_IN_MESSAGE));
    }
    return rows;
}

/* Fills the new column from the old row. */
static void turn_row(const prc_sheet *sheet, const prc_axes *axes, int row, const int *sources,
                     int count, double *numbers, prc_sheet_column *column)
{
    const char *name =
        axes->names < 0 ? NULL : prc_sheet_label(sheet, &sheet->columns[axes->names], row);
    *column = (prc_sheet_column){.name = name ? name : "", .numbers = numbers};
    for (int i = 0; i < count; i++) {
        const prc_sheet_column *sample = &sheet->columns[sources[i]];
        const bool used = axes->samples[sources[i]];
        const char *text = used && sample->texts ? sample->texts[row] : NULL;
        numbers[i] = used && !prc_sheet_is_below(sample, row) ? sample->numbers[row] : NAN;
        if (text && isnan(numbers[i]) && !column->texts) {
            column->texts = PRC_NEW(sheet->pool, const char *, count);
        }
        if (text && isnan(numbers[i]) && column->texts) {
            column->texts[i] = text;
        }
    }
}

precisio_status prc_sheet_transpose(prc_sheet *sheet, const prc_axes *axes)
{
    prc_pool *pool = sheet->pool;
    if (axes->count == 0 || sheet->rows >= PRC_MAX_COLUMNS) {
        return PRC_REFUSE(sheet->context,
                          "with --transpose the table has %d samples and %d variables: leave it "
                          "out if the samples are in rows",
                          axes->count, sheet->rows);
    }
    int *sources = PRC_NEW(pool, int, sheet->width), *member = PRC_NEW(pool, int, sheet->width);
    const char **names = PRC_NEW(pool, const char *, sheet->width);
    bool *decoys = PRC_NEW(pool, bool, sheet->rows);
    if (pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    const int rows = list_rows(sheet, axes, sources, names),
              width = 1 + sheet->rows - prc_export_find_decoys(sheet, decoys);
    prc_sheet_column *columns = PRC_NEW(pool, prc_sheet_column, width);
    sheet->reasons = PRC_NEW(pool, const char *, rows);
    double *numbers = PRC_NEW(pool, double, (size_t)rows *(size_t)width);
    if (pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    columns[0] =
        (prc_sheet_column){.name = axes->names < 0 ? "sample" : sheet->columns[axes->names].name,
                           .numbers = numbers,
                           .texts = names};
    for (int i = 0; i < rows; i++) {
        const char *name = sheet->columns[sources[i]].name;
        member[i] = axes->samples[sources[i]] ? 0 : -1;
        sheet->reasons[i] = "an annotation, and no sample";
        numbers[i] = NAN;
        names[i] = !*name          ? prc_phrase(pool, "%d", i + 1)
                   : member[i] < 0 ? name
                                   : name + (axes->quantities ? prc_quantity_length(name) : 0);
    }
    for (int i = 0, j = 1; i < sheet->rows; i++) {
        if (!decoys[i]) {
            turn_row(sheet, axes, i, sources, rows, numbers + (size_t)j * (size_t)rows,
                     &columns[j]);
            j++;
        }
    }
    sheet->columns = columns;
    sheet->rows = rows;
    sheet->width = width;
    sheet->member = member;
    sheet->lines = NULL;
    sheet->transposed = true;
    return PRC_CHECK(sheet->context, pool);
}
