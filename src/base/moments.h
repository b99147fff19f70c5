/* The centre and length of a column. All skip NaN, and lose nothing to a large offset or to
 * extreme units. */
#ifndef PRC_MOMENTS_H
#define PRC_MOMENTS_H

void prc_center(int count, double *x);
void prc_center_weighted(int count, const double *weights, double *x);
double prc_norm(int count, const double *x);

#endif
