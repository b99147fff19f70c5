/* Where the entries of a symmetric matrix are kept: all of them, row by row, or only those of
 * listed pairs. Either way each pair has two slots, one in the row of each end. */
#ifndef PRC_LAYOUT_H
#define PRC_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>

/* Of listed pairs, with the diagonal. This keeps hubs affordable. */
enum { PRC_LONGEST_ROW = 512 };

typedef struct prc_layout {
    int p;
    size_t listed; /* slots; 0 if all entries are kept, and then the rest is unused */
    int longest;   /* row */
    size_t *first; /* row j has the slots from first[j] to first[j + 1], its diagonal first and the
                      others by their columns */
    int *other;    /* each slot's column */
    size_t *twin;  /* the same pair's slot in the other row */
} prc_layout;

/* One row's slots. */
typedef struct prc_row {
    int j, count;
    int diagonal; /* its place in the row */
    size_t first;
    const int *others; /* NULL where they are 0, 1, 2, ... */
} prc_row;

static inline size_t prc_layout_slots(const prc_layout *layout)
{
    return layout->listed ? layout->listed : (size_t)layout->p * (size_t)layout->p;
}

static inline size_t prc_layout_pairs(const prc_layout *layout)
{
    return (prc_layout_slots(layout) - (size_t)layout->p) / 2;
}

static inline int prc_layout_longest(const prc_layout *layout)
{
    return layout->listed ? layout->longest : layout->p;
}

static inline prc_row prc_layout_row(const prc_layout *layout, int j)
{
    if (!layout->listed) {
        return (prc_row){j, layout->p, j, (size_t)j * (size_t)layout->p, NULL};
    }
    const size_t first = layout->first[j];
    return (prc_row){j, (int)(layout->first[j + 1] - first), 0, first, layout->other + first};
}

static inline int prc_row_other(const prc_row *row, int k)
{
    return row->others ? row->others[k] : k;
}

static inline size_t prc_layout_twin(const prc_layout *layout, const prc_row *row, int k)
{
    return layout->listed ? layout->twin[row->first + k] : (size_t)k * layout->p + row->j;
}

static inline size_t prc_layout_diagonal(const prc_layout *layout, int j)
{
    return layout->listed ? layout->first[j] : (size_t)j * (layout->p + 1);
}

/* The place of variable i in the row, or -1. */
static inline int prc_row_find(const prc_row *row, int i)
{
    int k = row->others ? row->count - 1 : i;
    while (row->others && k >= 0 && row->others[k] != i) {
        k--;
    }
    return k;
}

#endif
