/* The description as tables: what each column is, and which rows are left out. */
#include "base/value.h"
#include "observe/covariates.h"
#include "observe/steps.h"
#include "table/declared.h"

static void describe_variable(const prc_sheet_column *column, const prc_dataset *dataset, int j,
                              prc_kind_word *kind, int *transform)
{
    if (!dataset->groups || !dataset->groups->p) {
        return; /* a doubt came before its margin */
    }
    *kind = !dataset->margins                ? PRC_SAID_CONTINUOUS
            : column->kind == PRC_NOMINAL    ? PRC_SAID_NOMINAL
            : column->kind == PRC_LOG_RATIOS ? PRC_SAID_LOG_RATIO
                                             : PRC_SAID_CONTINUOUS + (int)dataset->margins[j];
    *transform = dataset->ranked && dataset->ranked[j] ? PRC_TRANSFORM_RANK
                 : prc_takes_logs(column)              ? PRC_TRANSFORM_LOG
                                                       : PRC_TRANSFORM_NONE;
}

static void describe_covariate(const prc_sheet *sheet, const prc_sheet_column *column,
                               prc_kind_word *kind, int *transform)
{
    int forms = 1;
    *kind =
        prc_sheet_is_numeric_covariate(sheet, column) ? PRC_SAID_CONTINUOUS : PRC_SAID_CATEGORICAL;
    if (*kind == PRC_SAID_CONTINUOUS &&
        prc_covariate_count_forms(sheet, column, &forms) == PRECISIO_OK) {
        *transform = forms > 1 ? PRC_TRANSFORM_RANK : PRC_TRANSFORM_NONE;
    }
}

static void add_columns(const prc_sheet *sheet, const prc_dataset *dataset, precisio_value *table)
{
    for (int k = 0, j = 0; k < sheet->width; k++) {
        const prc_sheet_column *column = &sheet->columns[k];
        prc_kind_word kind = PRC_SAID_NOTHING;
        int transform = PRC_TRANSFORM_AUTO;
        if (column->role == PRC_VARIABLE) {
            describe_variable(column, dataset, j++, &kind, &transform);
        } else if ((column->role == PRC_COVARIATE || column->role == PRC_MODERATOR) &&
                   dataset->table_rows > 0) {
            describe_covariate(sheet, column, &kind, &transform);
        }
        prc_table_text(table, "name", column->name);
        prc_table_text(table, "role", column->role ? PRC_ROLE_WORDS[column->role] : NULL);
        prc_table_text(table, "kind", kind ? PRC_KIND_WORDS[kind] : NULL);
        prc_table_text(table, "transform", transform ? PRC_TRANSFORM_WORDS[transform] : NULL);
        prc_table_text(table, "reason", column->detail ? column->detail : column->reason);
        prc_table_number(table, "set", PRECISIO_INTEGERS,
                         kind && column->composition ? (double)column->composition : NAN);
    }
}

static void add_rows(const prc_sheet *sheet, precisio_value *table)
{
    prc_table_column(table, "row", PRECISIO_INTEGERS);
    prc_table_column(table, "name", PRECISIO_TEXTS);
    prc_table_column(table, "reason", PRECISIO_TEXTS);
    for (int i = 0; i < sheet->rows; i++) {
        if (sheet->member[i] < 0) {
            prc_table_number(table, "row", PRECISIO_INTEGERS, i + 1);
            prc_table_text(table, "name", prc_sheet_title(sheet, i));
            prc_table_text(table, "reason", sheet->reasons[i]);
        }
    }
}

/* So that a person can see the table as it was read: turned, joined and spread. */
static void add_first_rows(const prc_sheet *sheet, precisio_value *record)
{
    enum { SHOWN = 4 };
    const size_t rows = sheet->rows < SHOWN ? sheet->rows : SHOWN;
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        precisio_value *cells = precisio_value_add(record, c->name, PRECISIO_TEXTS, 1, &rows);
        for (size_t i = 0; i < rows; i++) {
            precisio_value_set_text(cells, i, prc_sheet_label(sheet, c, (int)i));
        }
    }
}

void prc_describe(const prc_sheet *sheet, const prc_dataset *dataset,
                  const prc_observing *observing)
{
    precisio_value *description = observing->description;
    if (description && sheet->columns && sheet->reasons && !sheet->pool->failed) {
        add_columns(sheet, dataset, prc_value_branch(description, "columns", PRECISIO_TABLE));
        add_rows(sheet, prc_value_branch(description, "rows", PRECISIO_TABLE));
        if (observing->only_reads) { /* a fit's result, which is passed around, holds no cells */
            add_first_rows(sheet, prc_value_branch(description, "first_rows", PRECISIO_RECORD));
        }
    }
}
