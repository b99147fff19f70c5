#include "sampler/phases.h"

#include <string.h>

/* A piece is worth handing to a thread from this many columns on. */
enum { SHORTEST_PIECE = 12 };

/* The first phase in which no column touches any of this one's variables. */
static int take_phase(const prc_row *row, uint64_t *touched)
{
    uint64_t taken = 0;
    for (int k = 0; k < row->count; k++) {
        taken |= touched[prc_row_other(row, k)];
    }
    const uint64_t first = ~taken & (taken + 1);
    for (int k = 0; k < row->count; k++) {
        touched[prc_row_other(row, k)] |= first;
    }
    return first ? __builtin_ctzll(first) : PRC_PHASES - 1;
}

static void cut_phase(int phase, int first, int size, prc_phases *phases)
{
    const int wanted = phase == PRC_PHASES - 1 ? 1 : (size + SHORTEST_PIECE - 1) / SHORTEST_PIECE;
    const int pieces = wanted < PRC_PIECES ? wanted : PRC_PIECES, earlier = phases->count;
    for (int k = 0; k < pieces; k++) {
        phases->after[phases->count] = earlier;
        phases->pieces[phases->count++] =
            (prc_piece){phase, k, first + size * k / pieces, first + size * (k + 1) / pieces};
    }
}

void prc_phases_plan(const prc_layout *layout, uint64_t *work, int *columns, prc_phases *phases)
{
    uint64_t *touched = memset(work, 0, (size_t)layout->p * sizeof *work),
             *phase = work + layout->p;
    int sizes[PRC_PHASES] = {0}, next[PRC_PHASES];
    for (int j = 0; j < layout->p; j++) {
        const prc_row row = prc_layout_row(layout, j);
        phase[j] = (uint64_t)take_phase(&row, touched);
        sizes[phase[j]]++;
    }
    phases->count = 0;
    for (int k = 0, first = 0; k < PRC_PHASES; first += sizes[k++]) {
        next[k] = first;
        cut_phase(k, first, sizes[k], phases);
    }
    for (int j = 0; j < layout->p; j++) {
        columns[next[phase[j]]++] = j;
    }
}
