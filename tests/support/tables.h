/* Tables for tests: generated, read from text, and prepared. All last until the test ends. */
#ifndef TEST_TABLES_H
#define TEST_TABLES_H

#include "base/random.h"
#include "check.h"
#include "observe/dataset.h"

/* Columns v1, v2, ... of standard normals, in chains of four: each depends on the one before. */
precisio_value *table_of_chains(int rows, int p, uint64_t seed);
/* Appends a column of zeros. */
double *table_add_numbers(precisio_value *table, const char *name);
/* Appends a column that goes through the texts between bars, again and again. */
precisio_value *table_add_cycle(precisio_value *table, const char *name, const char *texts);
/* Appends the numbers as a column of texts. */
precisio_value *table_add_spelled(precisio_value *table, const char *name, const double *numbers,
                                  const char *format);

static inline double *table_column(const precisio_value *table, int j)
{
    return table->items[j]->numbers;
}

/* The path of a temporary file with these bytes. The next call replaces it. */
const char *table_file(const void *bytes, size_t size);
precisio_status table_read(const char *text, const char *options, precisio_value **table);
/* With no hidden factor or row weight. */
precisio_status table_prepare(const precisio_value *table, const char *options,
                              prc_dataset *dataset);

/* Whether a note of the last preparation has these words. */
bool table_noted(const char *words);
/* The variables' names, with commas between them. */
const char *table_names(const prc_dataset *dataset);
/* The largest difference between two groups' scatter matrices, for each degree of freedom. */
double table_distance(const prc_group *a, const prc_group *b);

#endif
