/* The steps from a table of rows to its checked variables, in order. */
#include "table/checks.h"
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
    }
done:
    return status;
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
    PRC_TRY(prc_sheet_classify(sheet));
    PRC_TRY(prc_sheet_choose_rows(sheet));
    PRC_TRY(prc_sheet_choose_variables(sheet));
    PRC_TRY(prc_sheet_find_kinds(sheet));
    PRC_TRY(prc_sheet_keep_top(sheet));
    PRC_TRY(prc_sheet_read_design(sheet));
    status = check_cells(sheet);
done:
    return status;
}
