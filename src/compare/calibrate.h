/* The joint posterior's probabilities of difference, judged against shuffled group labels. Real
 * data are not Gaussian, so those probabilities alone promise too much. */
#ifndef PRC_CALIBRATE_H
#define PRC_CALIBRATE_H

#include "compare/joint.h"

/* Probabilities are told apart to one part in this many. */
#define PRC_LEVELS 1000

typedef struct prc_calibration {
    int shuffles;   /* that were run */
    double p_value; /* of "no difference anywhere"; NaN without shuffles */
    /* The number of contrasts, in all shuffles together, at each level of probability. */
    double counts[PRC_LEVELS + 1];
} prc_calibration;

/* The most shuffles to run by default: fewer for large problems, but enough to reach `fdr`. */
int prc_shuffle_limit(int p, int groups, double fdr);

/* Shuffles until the labels plainly do not matter, or `limit` times. `target` is the joint model on
 * the dataset's groups. */
precisio_status prc_calibrate(prc_context *context, const prc_dataset *dataset,
                              const prc_target *target, int limit, prc_calibration *calibration);

/* For each contrast, the lowest false discovery rate at which it is declared. It is 1 for those
 * that are likelier the same than not. */
void prc_q_values(const prc_calibration *calibration, size_t count, const double *probabilities,
                  double *q_values);

#endif
