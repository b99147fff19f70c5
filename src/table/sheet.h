/* A table or matrix as named columns of cells, on its way to becoming a dataset. */
#ifndef PRC_SHEET_H
#define PRC_SHEET_H

#include <math.h>

#include "table/lookup.h"
#include "table/options.h"

#define PRC_MAX_ROWS 100000000
#define PRC_MAX_COLUMNS 1000000

/* What a column holds, judged by its name and cells. */
typedef enum prc_content {
    PRC_MEASURES,
    PRC_NOTHING,
    PRC_WORDS,
    PRC_IDENTIFIERS,
    PRC_COUNTER,
    PRC_CODES
} prc_content;

/* What a variable's numbers are. */
typedef enum prc_kind {
    PRC_CONTINUOUS,
    PRC_ORDINAL, /* a few ordered categories, or two */
    PRC_COUNTS,  /* raw counts, at a depth that varies with the row */
    PRC_SHARES   /* parts of a whole, or amounts of which only the ratios within a row count */
} prc_kind;

/* What the options ask of a column. A column can have several uses. */
enum { PRC_DROPPED = 1, PRC_KEPT = 2, PRC_GROUPS = 4, PRC_FILTERS = 8, PRC_ADJUSTS = 16 };

typedef struct prc_sheet_column {
    const char *name;
    bool unnamed;          /* its name was made up */
    const double *numbers; /* NaN where the cell is missing or is a word */
    const char **texts;    /* trimmed; NULL where the cell is missing or came as a number */
    bool numeric;          /* most of its cells that are filled are numbers */
    bool categorical;      /* the caller says that it holds labels */
    prc_content content;
    unsigned uses;
    /* Of a variable. */
    prc_kind kind;
    int composition;   /* counts and shares: the set, from 1, whose total it is part of; else 0 */
    const bool *below; /* NULL, or for each row whether the value lies somewhere below its number */
} prc_sheet_column;

typedef struct prc_sheet {
    prc_context *context;
    prc_pool *pool; /* freed when the dataset is ready */
    const prc_table_options *options;
    int rows, width;
    prc_sheet_column *columns;
    prc_lookup names;
    const double *lines; /* each row's line in its file, or NULL */
    bool transposed;     /* if so, the first column holds the old header */
    int *member;         /* each row's group, or -1 when it is left out */
    int group_count;
    const char **labels;
    int p;
    prc_sheet_column **variables;
    int compositions;
    int subject_count;
    const int *subject; /* NULL, or each row's subject, from 0 */
    const double *time; /* NULL, or each row's place in time */
} prc_sheet;

/* A column's different labels, in order of first appearance among the rows in use. */
typedef struct prc_levels {
    int count;
    const char **labels;
    int *of_row;            /* -1 for a missing cell or a row that is left out */
    const char *respelled;  /* a label that was taken for another, or NULL */
    const char *spelled_as; /* that other */
} prc_levels;

/* The cell's text if it is neither a number nor missing, or NULL. */
const char *prc_sheet_word(const prc_sheet_column *column, int row);
/* The cell as a label, or NULL when it is missing. */
const char *prc_sheet_label(const prc_sheet *sheet, const prc_sheet_column *column, int row);
/* Such as "row 17 (line 18)". */
const char *prc_sheet_place(const prc_sheet *sheet, int row);
/* The first few of these rows, as a list. */
const char *prc_sheet_places(const prc_sheet *sheet, const int *rows, int count);
/* " in group 'a'", or nothing without --group. */
const char *prc_sheet_in_group(const prc_sheet *sheet, int group);
/* Lists the group's rows, and returns how many they are. */
int prc_sheet_group_rows(const prc_sheet *sheet, int group, int *rows);
precisio_status prc_sheet_levels(const prc_sheet *sheet, const prc_sheet_column *column,
                                 prc_levels *levels);

/* Runs all the steps and checks on a table of rows. The sheet starts with its context, pool and
 * options. */
precisio_status prc_sheet_prepare(prc_sheet *sheet, const precisio_value *input);

/* The steps, in order. A covariance matrix takes only prc_sheet_open and prc_sheet_read_uses. */

/* Reads the cells, and applies --na, --decimal and --transpose. */
precisio_status prc_sheet_open(prc_sheet *sheet, const precisio_value *input);
precisio_status prc_sheet_transpose(prc_sheet *sheet);
/* Sets each column's `uses`, but for --where. */
precisio_status prc_sheet_read_uses(prc_sheet *sheet);
/* Leaves out the rows that are no samples: units, remarks and totals. */
precisio_status prc_sheet_skip_remarks(prc_sheet *sheet);
/* Sets each column's `content`. */
precisio_status prc_sheet_classify(prc_sheet *sheet);
/* Applies --where and --group, and leaves out the rows that lack a covariate. */
precisio_status prc_sheet_choose_rows(prc_sheet *sheet);
/* Fills `variables`, and leaves out the rows that have none of them. */
precisio_status prc_sheet_choose_variables(prc_sheet *sheet);

/* Leaves out the rows in use for which `test` holds, and notes them with the reason. */
precisio_status prc_sheet_leave_out(prc_sheet *sheet,
                                    bool (*test)(const prc_sheet *, const void *, int row),
                                    const void *argument, const char *reason);
/* Whether a column of whole numbers with this name holds identifiers, if they are `distinct`. */
bool prc_names_identifiers(const char *name, bool distinct);

#endif
