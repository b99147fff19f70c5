/* A panel as an observer: the chain has the precision matrix of one level, and here are drawn those
 * of the others, and all that lies between them and the table. */
#ifndef PRC_PANEL_OBSERVER_H
#define PRC_PANEL_OBSERVER_H

#include "observe/panel/sweep.h"

/* Gives the rows of the level that is shown these roots of weights, or with NULL ones. */
void prc_sweep_open(const prc_sweep *sweep, const double *roots);
/* Draws a level's precision matrix under its Wishart prior, if the panel has that level. */
void prc_sweep_draw_level(const prc_sweep *sweep, int level);
/* Takes all other steps. */
void prc_sweep_run(const prc_sweep *sweep);
/* Writes the level that is shown as the group's residuals. */
void prc_sweep_show(const prc_sweep *sweep, prc_group *group);

#endif
