/* Precisio: Bayesian Gaussian graphical models. This file is the whole public interface.
 *
 * Tables, options and results are all trees of precisio_value. One call, precisio_run, does any
 * job. Every call may be made from any thread; a value belongs to one thread at a time.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PRECISIO_H
#define PRECISIO_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#if defined __GNUC__ && !defined _WIN32
#define PRECISIO_API __attribute__((visibility("default")))
#else
#define PRECISIO_API
#endif

#define PRECISIO_VERSION "0.3.0"
#define PRECISIO_MAX_VARIABLES 5000
#define PRECISIO_MAX_WIDE_VARIABLES 1000000 /* of a table that is fitted as docs/wide.md says */
#define PRECISIO_MAX_GROUPS 64
#define PRECISIO_MAX_RANK 4

/* The version of the library that is running, which a shared one may not share with this file. */
PRECISIO_API const char *precisio_version(void);

/* Errors. A call that fails leaves a message in its `error`, which may always be NULL. A run that
 * has not converged is no error: see `converged` in its summary. */

typedef enum precisio_status {
    PRECISIO_OK,
    PRECISIO_FAILED,
    PRECISIO_BAD_INPUT,
    PRECISIO_NO_MEMORY,
    PRECISIO_CANCELLED
} precisio_status;

typedef struct precisio_error {
    char message[1024];
} precisio_error;

/* Values */

typedef enum precisio_kind {
    PRECISIO_FLAGS,    /* `numbers` holds 0 or 1 */
    PRECISIO_INTEGERS, /* `numbers` holds whole numbers */
    PRECISIO_NUMBERS,  /* in all three, NaN is a missing value */
    PRECISIO_TEXTS,    /* `texts` holds UTF-8; NULL is a missing value */
    PRECISIO_LIST,     /* `items` */
    PRECISIO_RECORD,   /* `items`, each with a name */
    PRECISIO_TABLE     /* `items` are named columns of rank 1 and of equal length */
} precisio_kind;

typedef struct precisio_value {
    precisio_kind kind;
    char *name;
    int rank; /* 0 for a scalar, 1 for a vector, 2 for a matrix */
    size_t shape[PRECISIO_MAX_RANK];
    size_t count;    /* of elements or items */
    double *numbers; /* the last index varies fastest */
    char **texts;
    struct precisio_value **items;
    /* Optional texts that name an array's last dimension. A table that was read from a file keeps
     * its line numbers here instead. */
    struct precisio_value *labels;
    struct precisio_value *parent;
    bool categorical; /* a column of labels with no order, even where they are numbers */
    bool borrowed;    /* `numbers` belongs to the caller */
    bool failed;      /* an allocation failed in this value or below it */
    /* A column that describes the samples, and is a variable only if that is asked for; with no
     * name, their names. A table that has one has its samples in rows. */
    bool aside;
} precisio_value;

/* A new empty list, record or table, or NULL. */
PRECISIO_API precisio_value *precisio_value_new(precisio_kind kind);
/* Frees a value that has no parent, with everything below it. */
PRECISIO_API void precisio_value_free(precisio_value *value);

/* Each of these appends an item to `parent` and returns it. Without memory they return NULL and
 * set `failed` up to the root. They accept a NULL parent, so build a tree and check it once. */
PRECISIO_API precisio_value *precisio_value_add(precisio_value *parent, const char *name,
                                                precisio_kind kind, int rank, const size_t *shape);
PRECISIO_API precisio_value *precisio_value_add_number(precisio_value *parent, const char *name,
                                                       precisio_kind kind, double number);
PRECISIO_API precisio_value *precisio_value_add_text(precisio_value *parent, const char *name,
                                                     const char *text);
/* An array over the caller's numbers, which are only read and must outlive the value. */
PRECISIO_API precisio_value *precisio_value_add_view(precisio_value *parent, const char *name,
                                                     int rank, const size_t *shape,
                                                     const double *numbers);
PRECISIO_API precisio_value *precisio_value_add_copy(precisio_value *parent, const char *name,
                                                     const precisio_value *source);
/* Takes over a value that has no parent, and frees it on failure. */
PRECISIO_API precisio_value *precisio_value_adopt(precisio_value *parent, const char *name,
                                                  precisio_value *child);
PRECISIO_API void precisio_value_set_text(precisio_value *texts, size_t index, const char *text);
/* Copies one label for each index of the array's last dimension. */
PRECISIO_API void precisio_value_set_labels(precisio_value *array, const char *const *labels);
/* The item of that name, or NULL. */
PRECISIO_API precisio_value *precisio_value_get(const precisio_value *parent, const char *name);

/* Getters. A path has names, or places in a list from 0, between slashes: "summary/edges",
 * "pcor/1". An empty or NULL path is `root` itself. Where `root` is NULL, or the path leads to
 * nothing or to another type, they give NULL, NaN or false, and sizes of 0. What they return
 * belongs to `root`. A pointer to a size may be NULL. */
PRECISIO_API const precisio_value *precisio_get(const precisio_value *root, const char *path);
/* Single values. Integers and flags are numbers too. */
PRECISIO_API double precisio_get_number(const precisio_value *root, const char *path);
PRECISIO_API bool precisio_get_flag(const precisio_value *root, const char *path);
PRECISIO_API const char *precisio_get_text(const precisio_value *root, const char *path);
/* All the elements of an array, such as a table's column. */
PRECISIO_API const double *precisio_get_numbers(const precisio_value *root, const char *path,
                                                size_t *count);
PRECISIO_API const char *const *precisio_get_texts(const precisio_value *root, const char *path,
                                                   size_t *count);
/* A matrix, row after row. */
PRECISIO_API const double *precisio_get_matrix(const precisio_value *root, const char *path,
                                               size_t *rows, size_t *columns);

/* Verbs and options, for front ends to list. Both return NULL past the last one. */

typedef struct precisio_verb {
    const char *name;
    const char *help;
} precisio_verb;

typedef enum precisio_option_kind {
    PRECISIO_OPTION_FLAG,
    PRECISIO_OPTION_INTEGER,
    PRECISIO_OPTION_NUMBER,
    PRECISIO_OPTION_CHOICE,
    PRECISIO_OPTION_TEXT,
    PRECISIO_OPTION_TEXTS,   /* one or more texts; the command line may repeat it */
    PRECISIO_OPTION_NUMBERS, /* a vector, or a text with commas between the numbers */
    PRECISIO_OPTION_MATRIX,  /* a number, a matrix, or a list of matrices */
    PRECISIO_OPTION_TABLE,   /* a table or a matrix */
    PRECISIO_OPTION_DRAWS,   /* an array of rank 3 or 4 */
    PRECISIO_OPTION_NAMES,   /* a vector of texts */
    PRECISIO_OPTION_MAPS     /* a table, a matrix or a list of sets; or a list of those */
} precisio_option_kind;

typedef struct precisio_option {
    const char *name;
    precisio_option_kind kind;
    const char *fallback; /* the default as text, or NULL */
    double minimum, maximum;
    const char *argument; /* a placeholder for help; for a choice, the choices between bars */
    const char *help;
} precisio_option;

PRECISIO_API const precisio_verb *precisio_verb_at(size_t index);
PRECISIO_API const precisio_option *precisio_option_at(const char *verb, size_t index);

/* Running */

/* A self-contained piece of work: plain bytes, which only the same build can run. */
typedef struct precisio_job {
    void *bytes;
    size_t size;
} precisio_job;

/* What the caller lends to a run. Both callbacks are optional, and come on the caller's thread and
 * in its locale. */
typedef struct precisio_host {
    /* Called up to ten times a second. Return false to cancel. */
    bool (*progress)(void *user, const char *stage, double fraction, double seconds_left);
    /* Replaces the library's threads: pass each job to precisio_job_run, anywhere, and put the
     * bytes that come out back in its place. */
    precisio_status (*execute)(void *user, const precisio_job *jobs, size_t count,
                               precisio_error *error);
    void *user;
} precisio_host;

/* Runs a verb. `input` is a table or a matrix with samples in rows, a list of matrices for `solve`,
 * a list of a result and a table for `predict`, a result or a network for `plan` and `simulate`, or
 * NULL. `options` is a record or NULL; names may have `_` for `-`, and any scalar may come as text.
 * `host` may be NULL. On success the caller frees `*result`. */
PRECISIO_API precisio_status precisio_run(const char *verb, const precisio_value *input,
                                          const precisio_value *options, const precisio_host *host,
                                          precisio_value **result, precisio_error *error);

/* Runs one job in place. Its bytes must come from a source that you trust. */
PRECISIO_API precisio_status precisio_job_run(const precisio_job *job, const precisio_host *host,
                                              precisio_error *error);

/* Writing */

/* Writes all of a result's files into a folder, or leaves the folder as it was. */
PRECISIO_API precisio_status precisio_result_write(const precisio_value *result, const char *folder,
                                                   precisio_error *error);
/* A result's findings and notes in plain language, as one text. The caller frees `*text`. */
PRECISIO_API precisio_status precisio_result_describe(const precisio_value *result,
                                                      precisio_value **text, precisio_error *error);
/* A result's HTML page, as one text. The caller frees `*page`. */
PRECISIO_API precisio_status precisio_result_report(const precisio_value *result,
                                                    precisio_value **page, precisio_error *error);

typedef enum precisio_language { PRECISIO_R, PRECISIO_PYTHON } precisio_language;

/* Rewrites the command's flags as that language's arguments, in texts or in a result's sentences.
 */
PRECISIO_API precisio_status precisio_respell(precisio_value *value, precisio_language language,
                                              precisio_error *error);

/* Reading. These are absent from the R and Python packages. The caller frees what they return. */

/* A file of any format in docs/tables.md; "-" is standard input. Of `options` (may be NULL) it
 * reads those that concern files, such as `encoding`. */
PRECISIO_API precisio_status precisio_read_table(const char *path, const precisio_value *options,
                                                 precisio_value **table, precisio_error *error);
/* A square matrix, with or without names. */
PRECISIO_API precisio_status precisio_read_matrix(const char *path, precisio_value **matrix,
                                                  precisio_error *error);
/* A NumPy array of precision draws. */
PRECISIO_API precisio_status precisio_read_draws(const char *path, precisio_value **draws,
                                                 precisio_error *error);
/* What `predict`, `plan` and `simulate` need of a result's folder, or a zip of its files. */
PRECISIO_API precisio_status precisio_read_result(const char *folder, precisio_value **result,
                                                  precisio_error *error);
/* A list of names. */
PRECISIO_API precisio_status precisio_read_names(const char *path, precisio_value **names,
                                                 precisio_error *error);

#ifdef __cplusplus
}
#endif
#endif
