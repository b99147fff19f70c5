#ifndef PRC_QUANTILE_H
#define PRC_QUANTILE_H

/* R's default kind. It reorders `draws`. */
double prc_quantile(int count, double *draws, double probability);

#endif
