#include "observe/panel/sweep.h"

#include <math.h>

#include "base/matrix.h"

prc_sweep prc_sweep_bind(prc_panel *panel, int p, prc_arena *arena)
{
    const size_t rows = (size_t)panel->rows;
    prc_sweep sweep = {.panel = panel, .p = p};
    sweep.news = PRC_TAKE(arena, double, rows *p);
    sweep.weights = PRC_TAKE(arena, double, rows + 1);
    sweep.subject_weights = PRC_TAKE(arena, double, panel->subjects);
    sweep.ones = PRC_TAKE(arena, double, rows);
    sweep.carried = PRC_TAKE(arena, double, prc_square(p));
    sweep.twice = PRC_TAKE(arena, double, prc_square(p));
    for (int level = 0; level < PRC_PANEL_LEVELS; level++) {
        sweep.precisions[level] = PRC_TAKE(arena, double, prc_square(p));
    }
    for (int k = 0; k < PRC_SWEEP_TABLES; k++) {
        sweep.tables[k] = PRC_TAKE(arena, double, rows *p);
    }
    for (int k = 0; k < PRC_SWEEP_SQUARES; k++) {
        sweep.squares[k] = PRC_TAKE(arena, double, prc_square(p));
    }
    for (int k = 0; k < PRC_SWEEP_VECTORS; k++) {
        sweep.vectors[k] = PRC_TAKE(arena, double, prc_padded(2 + (int)fmax(panel->rows, p)));
    }
    return sweep;
}

size_t prc_panel_work_size(const prc_group *group)
{
    prc_panel panel = group->latent.panel;
    prc_arena arena = {0};
    prc_sweep_bind(&panel, group->p, &arena);
    return arena.used / sizeof(double);
}
