#ifndef PRC_SORT_H
#define PRC_SORT_H

#include <stddef.h>

/* Writes the indices of `keys` from the least key to the greatest, and equal keys in their given
 * order. `spare` holds `count` more. A radix sort: O(count), with no allocation. */
void prc_sort_order(size_t count, const double *keys, int *order, int *spare);

#endif
