/* A table or matrix as named columns of cells, with its description: what each column and row is.
 * The user's declarations and the steps of prepare.c fill that in, and a fit only reads it. */
#ifndef PRC_SHEET_H
#define PRC_SHEET_H

#include <math.h>
#include <stdint.h>

#include "table/lookup.h"
#include "table/names.h"
#include "table/options.h"

#define PRC_MAX_ROWS 100000000
#define PRC_MAX_COLUMNS PRECISIO_MAX_WIDE_VARIABLES

/* What a column holds, judged by its name and cells. */
typedef enum prc_content {
    PRC_MEASURES,
    PRC_NOTHING,
    PRC_UNDETECTED,
    PRC_WORDS,
    PRC_IDENTIFIERS,
    PRC_COUNTER,
    PRC_OCCASIONS,
    PRC_TWO_VALUES,
    PRC_CODES
} prc_content;

/* A label says something of its row, and may name a hidden factor. */
typedef enum prc_role {
    PRC_NO_ROLE,
    PRC_VARIABLE,
    PRC_GROUP,
    PRC_SUBJECT,
    PRC_TIME,
    PRC_COVARIATE,
    PRC_MODERATOR,
    PRC_WEIGHT,
    PRC_LABEL,
    PRC_IGNORED
} prc_role;

/* What a variable's numbers are. */
typedef enum prc_kind {
    PRC_CONTINUOUS,
    PRC_ORDINAL,    /* a few ordered categories, or two */
    PRC_COUNTS,     /* raw counts, at a depth that varies with the row */
    PRC_SHARES,     /* parts of a whole, or amounts of which only the ratios within a row count */
    PRC_LOG_RATIOS, /* the logarithms of such amounts */
    PRC_NOMINAL /* categories with no order, from 0 as they first appear; `meanings` names them */
} prc_kind;

/* The most categories of a variable that is found to be ordinal: a scale from 0 to 10. */
enum { PRC_MOST_CATEGORIES = 11 };
/* Logarithms of amounts stay below this, in any base that is used. */
enum { PRC_LARGEST_LOG = 50 };

/* What the options ask of a column. A column can have several uses. */
enum {
    PRC_DROPPED = 1 << 0,
    PRC_KEPT = 1 << 1,
    PRC_GROUPS = 1 << 2,
    PRC_FILTERS = 1 << 3,
    PRC_ADJUSTS = 1 << 4,
    PRC_SUBJECTS = 1 << 5,
    PRC_TIMES = 1 << 6,
    PRC_AS_ORDINAL = 1 << 7,
    PRC_AS_CONTINUOUS = 1 << 8,
    PRC_AS_CATEGORIES = 1 << 9,
    PRC_JOINS = 1 << 10,
    /* Only --columns says these. */
    PRC_AS_VARIABLE = 1 << 11,
    PRC_AS_LABEL = 1 << 12,
    PRC_AS_PART = 1 << 13, /* of the `kind` and `composition` that it has */
    PRC_FLOOR_GIVEN = 1 << 14,
    PRC_MODERATES = 1 << 15, /* and is a covariate too */
    PRC_WEIGHS = 1 << 20,
    PRC_DAYS = 1 << 24, /* it comes first in --time */
    PRC_AS_NOMINAL = 1 << 21,
    PRC_KIND_GIVEN = PRC_AS_ORDINAL | PRC_AS_NOMINAL | PRC_AS_CONTINUOUS | PRC_AS_CATEGORIES,
    PRC_ASKED_FOR = PRC_KEPT | PRC_AS_VARIABLE | PRC_AS_ORDINAL | PRC_AS_NOMINAL |
                    PRC_AS_CONTINUOUS | PRC_AS_PART
};

typedef struct prc_sheet_column {
    const char *name;
    bool unnamed;           /* its name was made up */
    int layer;              /* from 1; else 0 */
    const char *given_name; /* NULL unless its layer's was added */
    const double *numbers;  /* NaN where the cell is missing or is a word */
    const char **texts;     /* trimmed; NULL where the cell is missing or came as a number */
    const char *const
        *meanings;    /* NULL, or for each row the label that its number stands for, or "" */
    bool numeric;     /* most of its cells that are filled are numbers */
    bool categorical; /* it holds labels, even where they spell numbers */
    bool aside;       /* it describes the sample, and is a variable only if that is asked for */
    prc_content content;
    unsigned uses;
    prc_role role;
    const char *reason; /* for the role; columns that are left out alike share its words */
    const char *detail; /* NULL, or the reason for this column alone */
    bool noted;         /* the notes name it under its reason */
    /* Of a variable. */
    prc_kind kind;
    int transform;     /* as --transform numbers them */
    int composition;   /* the set of parts, from 1, whose total it is part of; else 0 */
    bool floored;      /* a tie at its least value stands for values below the next */
    const bool *below; /* NULL, or for each row whether the value lies somewhere below its number */
} prc_sheet_column;

enum { PRC_MOST_TABLES = 8 };

/* One of several tables that were joined. */
typedef struct prc_layer {
    const char *name;
    const int *rows; /* each row's place in it, or -1 */
} prc_layer;

typedef struct prc_sheet {
    prc_context *context;
    prc_pool *pool; /* freed when the dataset is ready */
    const prc_table_options *options;
    precisio_value *doubts;            /* NULL, or the table in which prc_sheet_doubt lists them */
    struct prc_declarations *declared; /* NULL without --columns */
    int rows, width;
    prc_sheet_column *columns;
    prc_lookup names;
    const double *lines;  /* each row's line in its file, or NULL */
    bool transposed;      /* if so, the first column holds the old header */
    bool listed;          /* the file's format says that every row is a sample */
    const int *joined;    /* NULL, or each row's row in --samples, or -1 */
    int *member;          /* each row's group, or -1 when it is left out */
    const char **reasons; /* for each row that is left out */
    char mark;            /* the decimal one */
    int layer_count;      /* 0 for one table */
    prc_layer layers[PRC_MOST_TABLES];
    /* For new rows: what the model calls its layers (or NULL) and its variables. */
    const precisio_value *expected_layers;
    prc_lookup expected_names;
    int group_count;
    const char **labels;
    int p;
    prc_sheet_column **variables;
    int compositions;
    const double *weights; /* NULL, or each row's survey weight */
    int subject_count;
    const int *subject; /* NULL, or each row's subject, from 0 */
    int level;          /* of the network */
    bool series;
    const double *time;                   /* NULL, or each row's place in the series */
    const prc_sheet_column *clock, *days; /* that those times came from; either may be NULL */
    /* Of a series: the time from one row to the next, and the number of such steps between each row
     * and the one before it, which is 0 where a run starts. */
    double step;
    const int *steps;
    size_t missed, breaks; /* rows that the gaps stand for, and gaps that no lag crosses */
} prc_sheet;

/* A column's different labels, in order of first appearance among the rows in use. */
typedef struct prc_levels {
    int count;
    const char **labels;
    int *sizes;             /* each one's rows */
    int *of_row;            /* -1 for a missing cell or a row that is left out */
    const char *respelled;  /* a label that was taken for another, or NULL */
    const char *spelled_as; /* that other */
} prc_levels;

/* A column's different numbers among the rows in use, as far as they are few. */
enum { PRC_CENSUS_SIZE = 30 };
typedef struct prc_census {
    int count; /* PRC_CENSUS_SIZE if there are that many or more; the rest is then partial */
    int filled, commonest, lowest; /* cells: in all, of the commonest value and of the least */
    bool whole;
    double low, high;
    int cells[PRC_CENSUS_SIZE];
} prc_census;

static inline bool prc_sheet_is_below(const prc_sheet_column *column, int row)
{
    return column->below && column->below[row];
}

static inline bool prc_takes_logs(const prc_sheet_column *column)
{
    return column->kind == PRC_COUNTS || column->kind == PRC_SHARES ||
           (column->kind == PRC_CONTINUOUS && column->transform == PRC_TRANSFORM_LOG);
}

/* The cell's text if it is not a number, missing or below a limit; or NULL. */
const char *prc_sheet_word(const prc_sheet_column *column, int row);
/* The cell as a label, or NULL when it is missing. */
const char *prc_sheet_label(const prc_sheet *sheet, const prc_sheet_column *column, int row);
/* The cell as samples are matched: 007 and 7.0 are 7, and a quantity's name is no part of a
 * sample's. */
const char *prc_sheet_key(const prc_sheet *sheet, const prc_sheet_column *column, int row);
/* Whether two rows have the same cell, or both none. */
bool prc_sheet_agree(const prc_sheet_column *column, int a, int b);
/* The row's first word, such as its name; or NULL. */
const char *prc_sheet_title(const prc_sheet *sheet, int row);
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
/* A column with the source's cells in these rows, and none for a row of -1. */
prc_sheet_column prc_sheet_pick(prc_pool *pool, const prc_sheet_column *source, const int *rows,
                                int count);
prc_census prc_sheet_census(const prc_sheet *sheet, const prc_sheet_column *column);
/* Whether the column has a label for every number in the rows in use, as an ordered factor has. */
bool prc_sheet_is_coded(const prc_sheet *sheet, const prc_sheet_column *column);

/* Runs all the steps and checks on a table of rows. The sheet starts with its context, pool and
 * options. */
precisio_status prc_sheet_prepare(prc_sheet *sheet, const precisio_value *input);
/* Then leaves out a share of the cases: of the subjects if there are several, and else of each
 * group's rows. A series keeps one stretch. */
precisio_status prc_sheet_thin(prc_sheet *sheet, double dropped, uint64_t seed);
/* Whether a column of --adjust enters as one number, and not as categories. */
bool prc_sheet_is_numeric_covariate(const prc_sheet *sheet, const prc_sheet_column *column);

/* The steps, in order. A covariance matrix takes only prc_sheet_open and prc_sheet_read_uses. */

/* Loads and turns a table, or stacks a list of them, then joins --samples and names the columns. */
precisio_status prc_sheet_open(prc_sheet *sheet, const precisio_value *input);
static inline bool prc_are_layers(const precisio_value *input)
{
    return input && (input->kind == PRECISIO_LIST || input->kind == PRECISIO_RECORD);
}
/* Loads and turns each table, and joins them on the samples' names. The columns are then the names,
 * each layer's own, and those that several layers have alike. */
precisio_status prc_sheet_stack(prc_sheet *sheet, const precisio_value *input);
/* Reads the cells, and applies --na and --decimal. */
precisio_status prc_sheet_load(prc_sheet *sheet, const precisio_value *input);
/* Runs the next three, and joins the labels that came with the table. */
precisio_status prc_sheet_turn(prc_sheet *sheet, const precisio_value *input);
/* Reads --columns, if it is given. */
precisio_status prc_sheet_read_declared(prc_sheet *sheet);
/* Applies --long. */
precisio_status prc_sheet_widen(prc_sheet *sheet);
/* Turns a table whose samples are in columns. */
precisio_status prc_sheet_orient(prc_sheet *sheet);
precisio_status prc_sheet_join(prc_sheet *sheet, const precisio_value *table);
/* Sets each column's `below`, with the limits that the cells state. */
void prc_sheet_read_limits(prc_sheet *sheet);
/* Sets each column's `uses`, but for --where. */
precisio_status prc_sheet_read_uses(prc_sheet *sheet);
/* Leaves out the rows that are no samples: units, remarks and summaries. */
precisio_status prc_sheet_skip_remarks(prc_sheet *sheet);
/* Refuses the samples that --samples lacks. */
precisio_status prc_sheet_check_joined(const prc_sheet *sheet);
/* Sets each column's `content`. */
precisio_status prc_sheet_classify(prc_sheet *sheet);
/* Makes measurements of the two-valued columns that come in a family. */
precisio_status prc_sheet_find_items(prc_sheet *sheet);
/* Applies --where and --group, and leaves out the rows that lack a covariate, subject or time. */
precisio_status prc_sheet_choose_rows(prc_sheet *sheet);
/* Sets `weights`, and leaves out the rows that have none. */
precisio_status prc_sheet_read_weights(prc_sheet *sheet);
/* Sets each column's `role`, and fills `variables`. */
precisio_status prc_sheet_choose_variables(prc_sheet *sheet);
/* Refuses a table with one measurement in each row. */
precisio_status prc_sheet_check_wide(const prc_sheet *sheet);
/* Finds the nominal variables, and numbers their categories. */
precisio_status prc_sheet_number_categories(prc_sheet *sheet);
/* Gives 0 and 1 to the variables that hold two labels. */
precisio_status prc_sheet_number_labels(prc_sheet *sheet);
/* Gives the cells below a limit that they do not state their column's smallest measurement. */
precisio_status prc_sheet_fill_limits(prc_sheet *sheet);
/* Leaves out the variables and rows with nothing to tell, and refuses too few of either. */
precisio_status prc_sheet_check_size(prc_sheet *sheet);
/* Sets `subject`, if the rows come in sets of near copies. */
precisio_status prc_sheet_find_replicates(prc_sheet *sheet);
/* Sets `subject` and `level`. */
precisio_status prc_sheet_find_subjects(prc_sheet *sheet);
/* Sets each variable's `kind`, `composition` and floor. */
precisio_status prc_sheet_find_kinds(prc_sheet *sheet);
/* Applies --top, and the limit on variables. */
precisio_status prc_sheet_keep_top(prc_sheet *sheet);
/* Sets `series`, `time` and the steps. */
precisio_status prc_sheet_find_series(prc_sheet *sheet);
/* Notes the columns that are left out. Returns the same, in short, for a message. */
const char *prc_sheet_note_unused(const prc_sheet *sheet);

/* Gives a column its role on the table's own evidence. */
static inline void prc_sheet_cast(prc_sheet_column *column, prc_role role, const char *reason)
{
    column->role = role;
    column->reason = reason;
    column->noted = role >= PRC_LABEL;
}

/* Removes from `variables` the columns that have lost that role. */
void prc_sheet_close_gaps(prc_sheet *sheet);
/* Leaves out the variables that vary, beyond rounding, within none of these sets of rows. */
precisio_status prc_sheet_drop_constants(prc_sheet *sheet, const int *sets, int count,
                                         const char *reason);
/* Leaves out the rows in use for which `test` holds, and notes them with the reason. */
precisio_status prc_sheet_leave_out(prc_sheet *sheet,
                                    bool (*test)(const prc_sheet *, const void *, int row),
                                    const void *argument, const char *reason);

#endif
