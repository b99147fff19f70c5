/* Shorthands for building results. Like the public builders, they accept NULL. */
#ifndef PRC_VALUE_H
#define PRC_VALUE_H

#include <stdarg.h>

#include "precisio.h"

/* An array with no parent, or NULL. */
precisio_value *prc_value_new_array(precisio_kind kind, int rank, const size_t *shape);

/* The list, record or table of that name, added if it is not there yet. */
precisio_value *prc_value_branch(precisio_value *parent, const char *name, precisio_kind kind);
/* A vector: a copy of `numbers`, or zeros when that is NULL. */
precisio_value *prc_value_add_vector(precisio_value *parent, const char *name, precisio_kind kind,
                                     size_t count, const double *numbers);
precisio_value *prc_value_add_texts(precisio_value *parent, const char *name, size_t count,
                                    const char *const *texts);
/* A labelled p by p matrix: a copy of `numbers`, or zeros when that is NULL. */
precisio_value *prc_value_add_matrix(precisio_value *parent, const char *name, int p,
                                     const double *numbers, const char *const *labels);

/* These grow a vector by one element, in amortised constant time. */
void prc_value_append_number(precisio_value *vector, double number);
void prc_value_append_text(precisio_value *vector, const char *text);
void prc_value_append_format(precisio_value *vector, const char *format, va_list arguments);

/* These append a cell to the table's column of that name, added if it is not there yet. */
void prc_table_number(precisio_value *table, const char *column, precisio_kind kind, double number);
void prc_table_text(precisio_value *table, const char *column, const char *text);
/* That column, so that a table with no rows still has its header. */
precisio_value *prc_table_column(precisio_value *table, const char *column, precisio_kind kind);

#endif
