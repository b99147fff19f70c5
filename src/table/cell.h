/* What the text of one cell means. Nothing here depends on the locale. */
#ifndef PRC_CELL_H
#define PRC_CELL_H

#include <stdbool.h>
#include <stddef.h>

/* How many cells were numbers only with a decimal point, only with a decimal comma, or with either
 * but of another value, as 1.234 and 1,234 are. */
typedef struct prc_marks {
    size_t point, comma, unsure_point, unsure_comma;
} prc_marks;

/* The mark for a choice of --decimal, or 0 for auto. */
static inline char prc_decimal_mark(int choice)
{
    return "\0.,"[choice];
}

/* Where the text starts once spaces, no-break ones too, are cut from both ends. */
const char *prc_cell_trim(const char *text, size_t *length);

/* Reads trimmed text with `mark` as the decimal mark. The other mark, a space or an apostrophe may
 * stand between thousands. */
bool prc_cell_number(const char *text, char mark, double *number);
/* Counts the cell in `marks`, and gives its value under `mark`, or NaN. Returns whether it is a
 * number under either mark. */
bool prc_cell_survey(const char *text, char mark, prc_marks *marks, double *number);

void prc_marks_add(prc_marks *total, const prc_marks *part);
/* The mark that a table's cells show, or 0. */
char prc_marks_of_table(const prc_marks *table);
/* The table's mark, unless the column plainly uses the other. */
char prc_marks_of_column(const prc_marks *column, char table_mark);

/* Missing in any column: empty, NA and the like. */
bool prc_cell_is_missing(const char *text);
/* Missing among numbers, though it could be a label: a dash, "none" and the like. */
bool prc_cell_is_placeholder(const char *text);
/* Whether the text says that the value is below a limit of detection, as <0.5, <LOD and n.d. do.
 * `*limit` is the limit that it states, or NaN. */
bool prc_cell_is_below(const char *text, char mark, double *limit);
/* Reads a date such as 2024-03-09, with or without a time of day, as days since 1970. */
bool prc_cell_date(const char *text, double *days);
/* Whether the text is one of the words between bars, in any letter case. */
bool prc_cell_is_one_of(const char *text, const char *words);

#endif
