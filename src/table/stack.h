/* Layers while they are joined: stack.c matches their rows, and stack_columns.c their columns. */
#ifndef PRC_STACK_H
#define PRC_STACK_H

#include <string.h>

#include "table/axes.h"
#include "table/layers.h"

/* How many of a layer's columns are tried as the names. */
enum { MOST_KEYS = 4 };

/* What tells a layer's samples apart. The row names that R and pandas make up are numbers, and mere
 * places if they count the rows. */
typedef enum naming { BY_PLACE, BY_NUMBER, BY_NAME } naming;

typedef struct key {
    prc_sheet_column *column;
    const char **texts;
    prc_lookup lookup;
} key;

typedef struct layer {
    prc_sheet sheet;
    const char *name;
    int count, *samples; /* the rows that are samples */
    naming naming;
    int key_count;
    key keys[MOST_KEYS]; /* the best first */
    int *rows;           /* for each joined row, or -1 */
} layer;

typedef struct stack {
    prc_sheet *sheet;
    int count;
    layer *layers;
    bool in_order; /* the rows of all layers are alike in number and names */
} stack;

static inline bool is_row_names(const prc_sheet *sheet, int j)
{
    const prc_sheet_column *column = &sheet->columns[j];
    return !*column->name &&
           (!column->numeric || (j == 0 && sheet->width > 1 && *sheet->columns[1].name));
}

/* Gives the joined sheet its columns, once each layer has its `rows`. */
precisio_status prc_stack_join_columns(const stack *s);

#endif
