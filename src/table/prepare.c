/* The steps from a table of rows to its checked variables, in order. */
#include "base/phrase.h"
#include "table/checks.h"
#include "table/square.h"

/* To three significant digits. */
static double rounded(double x)
{
    const double unit = pow(10, floor(log10(x)) - 2);
    return round(x / unit) * unit;
}

static precisio_status check_cells(prc_sheet *sheet)
{
    precisio_status status;
    const prc_table_options *options = sheet->options;
    bool *outlying = PRC_NEW(sheet->pool, bool, sheet->rows), closed = false;
    double sum = 0;
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    PRC_TRY(prc_find_outliers(sheet, outlying));
    if (!options->no_checks) {
        PRC_TRY(prc_check_codes(sheet));
        PRC_TRY(prc_find_constant_sum(sheet, &closed, &sum));
        PRC_TRY(prc_check_collinear(sheet, outlying, !closed && !options->relative));
    }
    if (!closed && !options->relative) {
        return PRECISIO_OK;
    }
    if (sheet->p < 3) {
        return PRC_REFUSE(sheet->context, "--relative needs at least 3 variables");
    }
    const char *cause = !closed ? NULL
                        : isnan(sum)
                            ? "The rows of each group have one sum"
                            : prc_phrase(sheet->pool, "Every row sums to %.9g", rounded(sum));
    prc_note(sheet->context,
             "%s%s as relative data: on a log scale, with each row's total unknown.",
             cause ? cause : "", cause ? ", so the table was treated" : "Treated the table");
    sheet->compositions = 1;
    for (int j = 0; j < sheet->p; j++) {
        sheet->variables[j]->kind = PRC_SHARES;
        sheet->variables[j]->composition = 1;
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
    status = check_cells(sheet);
done:
    return status;
}
