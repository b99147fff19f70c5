#ifndef PRC_ADMIT_H
#define PRC_ADMIT_H

#include "observe/dataset.h"

/* Refuses a fit of too many variables, or one whose peak of memory would not be granted. `user` is
 * the prc_analysis. */
precisio_status prc_admit_fit(void *user, const prc_extent *extent);

/* The same for a fit on each thread. Both may lower the context's number of threads. */
precisio_status prc_admit_studies(prc_context *context, const prc_extent *extent, int chains);

#endif
