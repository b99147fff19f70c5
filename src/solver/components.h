/* The connected components of a graph, by union and find. */
#ifndef PRC_COMPONENTS_H
#define PRC_COMPONENTS_H

/* `label` holds p entries through all three steps. */
void prc_components_start(int p, int *label);
void prc_components_join(int *label, int i, int j);
/* Leaves each variable's component in `label`: from 0, largest first, and among equals by first
 * member. Returns their number. `work` holds 2 p + 1. */
int prc_components_finish(int p, int *label, int *work);

#endif
