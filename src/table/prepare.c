/* The steps from a table of rows to its checked variables, in order. */
#include "base/phrase.h"
#include "table/checks.h"
#include "table/layers.h"
#include "table/square.h"

static precisio_status check_cells(prc_sheet *sheet)
{
    precisio_status status;
    bool *outlying = PRC_NEW(sheet->pool, bool, sheet->rows);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    PRC_TRY(prc_find_outliers(sheet, outlying));
    if (!sheet->options->no_checks) {
        PRC_TRY(prc_check_codes(sheet));
        PRC_TRY(prc_check_collinear(sheet, outlying));
        PRC_TRY(prc_check_populations(sheet));
    }
done:
    return status;
}

/* So that a table that was read the wrong way round shows at once. */
static precisio_status note_shape(const prc_sheet *sheet)
{
    enum { SHOWN = 4 };
    const char *names[SHOWN];
    int rows = 0;
    for (int i = 0; i < sheet->rows; i++) {
        rows += sheet->member[i] >= 0;
    }
    for (int j = 0; j < sheet->p && j < SHOWN; j++) {
        names[j] = sheet->variables[j]->name;
    }
    prc_note(sheet->context, "Used %d %s and %d variables: %s.", rows,
             sheet->transposed ? "samples" : "rows", sheet->p,
             prc_phrase_names(sheet->pool, names, (size_t)sheet->p, SHOWN));
    return PRC_CHECK(sheet->context, sheet->pool);
}

precisio_status prc_sheet_prepare(prc_sheet *sheet, const precisio_value *input)
{
    precisio_status status;
    PRC_TRY(prc_sheet_open(sheet, input));
    PRC_TRY(prc_sheet_read_uses(sheet));
    if (sheet->options->n > 0) {
        return PRC_REFUSE(sheet->context, "-n goes with --covariance; data have their own rows");
    }
    if (!sheet->options->no_checks) {
        PRC_TRY(prc_check_not_covariance(sheet));
    }
    PRC_TRY(prc_sheet_skip_remarks(sheet));
    PRC_TRY(prc_sheet_check_joined(sheet));
    PRC_TRY(prc_sheet_each_layer(sheet, prc_sheet_classify));
    PRC_TRY(prc_sheet_choose_rows(sheet));
    PRC_TRY(prc_sheet_read_weights(sheet));
    PRC_TRY(prc_sheet_choose_variables(sheet));
    PRC_TRY(prc_sheet_check_wide(sheet));
    PRC_TRY(prc_sheet_number_categories(sheet));
    PRC_TRY(prc_sheet_number_labels(sheet));
    PRC_TRY(prc_sheet_fill_limits(sheet));
    PRC_TRY(prc_check_words(sheet));
    PRC_TRY(prc_sheet_check_size(sheet));
    PRC_TRY(prc_sheet_find_subjects(sheet));
    PRC_TRY(prc_sheet_each_layer(sheet, prc_sheet_find_kinds));
    PRC_TRY(prc_sheet_keep_top(sheet));
    PRC_TRY(prc_sheet_find_series(sheet));
    PRC_TRY(check_cells(sheet));
    PRC_TRY(prc_sheet_check_size(sheet));
    prc_sheet_note_unused(sheet);
    status = note_shape(sheet);
done:
    return status;
}
