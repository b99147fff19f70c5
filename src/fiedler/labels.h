/* Partitions as one label for each of p variables, and the parts of a matrix that they pick. */
#ifndef PRC_LABELS_H
#define PRC_LABELS_H

/* Writes the variables with that label in order, and gives their number. */
int prc_labels_members(int p, const int *label, int wanted, int *members);

/* Renumbers labels below p from 0, largest block first and then by first variable, and gives the
 * number of blocks. `work` holds 3 p + 1. */
int prc_labels_sort(int p, int *label, int *work);

/* Copies the rows and columns of `members` from a p by p matrix, and back. */
void prc_gather(int p, const double *matrix, int count, const int *members, double *part);
void prc_place(int count, const double *part, const int *members, int p, double *matrix);

#endif
