/* The means of several blocks of rows, for the predictors' observer. */
#ifndef PRC_SUBJECTS_H
#define PRC_SUBJECTS_H

#include "observe/latent.h"

/* The doubles that the draw needs beyond the work array's vectors. */
size_t prc_subjects_work_size(const prc_group *group);

void prc_subjects_draw(const prc_observation *observation);

#endif
