/* Files and small tables for tests. */
#ifndef TEST_SCRATCH_H
#define TEST_SCRATCH_H

#include "support/check.h"

/* A folder of this program's own, which is removed at exit. */
const char *scratch_root(void);
/* Moves into a new, empty folder below it. */
void scratch_enter(void);
void scratch_put(const char *path, const char *text);
/* A file's bytes, with a terminator, until the test ends. `size` may be NULL. */
char *scratch_get(const char *path, size_t *size) __attribute__((returns_nonnull));
/* The sorted names in a folder, hidden ones too, each followed by a space. */
const char *scratch_list(const char *folder);

/* The table that `simulate` draws with these options, until the test ends. */
precisio_value *scratch_table(const char *words);

#endif
