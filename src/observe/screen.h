/* Each variable's best partners among all others, by products that are taken in bytes. O(rows p^2).
 * A screen is one block of memory, so that pieces of it can be sent away as jobs. */
#ifndef PRC_SCREEN_H
#define PRC_SCREEN_H

#include "base/context.h"
#include "base/memory.h"

enum { PRC_MOST_PARTNERS = 12 };

/* Some of the rows. A pair has a z-score in each part. */
typedef struct prc_screen_part {
    int rows;
    double freedom;
} prc_screen_part;

typedef struct prc_screen prc_screen;

/* A pair's score is its chi-squared as an edge of all parts or, less its degrees of freedom, as one
 * of each. If `uneven` it is the difference of the two. Returns NULL without memory. */
prc_screen *prc_screen_new(prc_pool *pool, int p, int count, const prc_screen_part *parts,
                           bool uneven);

/* Each variable seeks, as a source, among the others as targets. `g` is the part. */
void prc_screen_set_source(prc_screen *screen, int g, int j, const double *column);
void prc_screen_set_target(prc_screen *screen, int g, int j, const double *column);

/* Runs on threads or through the host's `execute`, as the part of the stage between `from` and
 * `to`. */
precisio_status prc_screen_run(prc_context *context, prc_screen *screen, double from, double to);

/* The variable's partner of this rank, from 0; or -1 if the table has too few. */
int prc_screen_partner(const prc_screen *screen, int j, int rank);

/* Whether a job's bytes, aligned, are a piece of a screen; and runs one on this thread. */
bool prc_screen_is_job(const void *bytes, size_t size);
precisio_status prc_screen_resume(prc_context *context, prc_screen *piece);

#endif
