/* The centre and length of a column. Both skip NaN, and lose nothing to a large offset or to
 * extreme units. */
#ifndef PRC_MOMENTS_H
#define PRC_MOMENTS_H

void prc_center(int count, double *x);
double prc_norm(int count, const double *x);

#endif
