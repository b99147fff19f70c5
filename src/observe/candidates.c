#include "observe/candidates.h"

#include <stdlib.h>

#include "base/matrix.h"
#include "observe/neighbours.h"
#include "observe/screen.h"

/* The partners that each variable names: for its regression, and then the two kinds that are kept.
 * Among 1,000 variables of noise the last of those has a z-score of 2.8, where an edge is still far
 * from likely. Being named by others lengthens a row. */
enum { FIRST_PARTNERS = PRC_MOST_PARTNERS, CORRELATED = 4, CONDITIONAL = 5 };

/* The same for uneven pairs. Their score has many degrees of freedom, and so ranks less surely. */
enum { UNEVEN = 8 };

typedef struct pair_list {
    size_t count;
    prc_pair *pairs;
} pair_list;

static void add_pair(pair_list *list, int i, int j)
{
    list->pairs[list->count++] = (prc_pair){i < j ? i : j, i < j ? j : i};
}

static void add_partners(pair_list *list, const prc_screen *screen, int p, int count)
{
    for (int j = 0; j < p; j++) {
        for (int k = 0; k < count && prc_screen_partner(screen, j, k) >= 0; k++) {
            add_pair(list, j, prc_screen_partner(screen, j, k));
        }
    }
}

static int by_ends(const void *left, const void *right)
{
    const prc_pair *a = left, *b = right;
    return a->j != b->j ? a->j - b->j : a->i - b->i;
}

/* Keeps each pair once, while both its rows have room, and writes the rows' lengths. */
static void tidy(pair_list *list, int p, int *lengths)
{
    size_t kept = 0;
    qsort(list->pairs, list->count, sizeof *list->pairs, by_ends);
    for (int j = 0; j < p; j++) {
        lengths[j] = 1;
    }
    for (const prc_pair *pair = list->pairs; pair < list->pairs + list->count; pair++) {
        if ((kept == 0 || by_ends(pair, &list->pairs[kept - 1]) != 0) &&
            lengths[pair->i] < PRC_LONGEST_ROW && lengths[pair->j] < PRC_LONGEST_ROW) {
            lengths[pair->i]++;
            lengths[pair->j]++;
            list->pairs[kept++] = *pair;
        }
    }
    list->count = kept;
}

/* Empties the list. Returns false without memory. */
static bool make_layout(prc_pool *pool, int p, pair_list *list, prc_layout *layout)
{
    int *lengths = PRC_NEW(pool, int, p);
    if (!lengths) {
        return false;
    }
    tidy(list, p, lengths);
    const size_t slots = p + 2 * list->count;
    *layout = (prc_layout){p,
                           slots,
                           0,
                           PRC_NEW(pool, size_t, p + 1),
                           PRC_NEW(pool, int, slots),
                           PRC_NEW(pool, size_t, slots)};
    if (pool->failed) {
        return false;
    }
    for (int j = 0; j < p; j++) {
        const size_t diagonal = layout->twin[layout->first[j]] = layout->first[j];
        layout->other[diagonal] = j;
        layout->first[j + 1] = diagonal + lengths[j];
        layout->longest = lengths[j] > layout->longest ? lengths[j] : layout->longest;
        lengths[j] = 1;
    }
    for (const prc_pair *pair = list->pairs; pair < list->pairs + list->count; pair++) {
        const size_t one = layout->first[pair->i] + lengths[pair->i]++;
        const size_t two = layout->first[pair->j] + lengths[pair->j]++;
        layout->other[one] = pair->j;
        layout->other[two] = pair->i;
        layout->twin[one] = two;
        layout->twin[two] = one;
    }
    list->count = 0;
    return true;
}

bool prc_candidates_none(prc_pool *pool, prc_group *group)
{
    return make_layout(pool, group->p, &(pair_list){0, &(prc_pair){0}}, &group->layout);
}

/* Lists the group's neighbours, and makes the errors of its regressions the sources of part g. */
static precisio_status regress_group(prc_context *context, prc_pool *pool, const prc_group *group,
                                     pair_list *list, prc_screen *screen, int g)
{
    precisio_status status;
    prc_sparse_matrix k;
    double *column = PRC_NEW(pool, double, group->rows);
    prc_sparse_matrix_new(pool, group->p, (size_t)group->p * PRC_MOST_NEIGHBOURS, &k);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(prc_neighbours_select(context, group, &k));
    for (int j = 0; j < group->p; j++) {
        prc_sparse_matrix_combine(&k, j, group->rows, group->latent.residuals, column);
        prc_screen_set_source(screen, g, j, column);
        for (size_t e = k.first[j]; e < k.first[j + 1]; e++) {
            add_pair(list, j, k.column[e]);
        }
    }
done:
    return status;
}

precisio_status prc_candidates_find(prc_context *context, prc_pool *pool, const prc_known *known,
                                    int count, prc_group *groups)
{
    precisio_status status;
    const int p = groups->p;
    prc_pool scratch = {0};
    prc_screen_part parts[PRECISIO_MAX_GROUPS] = {{0}};
    for (int g = 0; g < count; g++) {
        parts[g] = (prc_screen_part){groups[g].rows, groups[g].freedom};
    }
    prc_screen *screen = prc_screen_new(&scratch, p, count, parts, false);
    const prc_pair *mapped = NULL;
    const size_t extra = known ? prc_known_candidates(&scratch, known, count, groups, &mapped) : 0;
    pair_list list = {0,
                      PRC_NEW(&scratch, prc_pair,
                              extra + (size_t)p * (FIRST_PARTNERS + count * PRC_MOST_NEIGHBOURS))};
    prc_layout layout;
    PRC_TRY(PRC_CHECK(context, &scratch));
    for (int g = 0; g < count; g++) {
        for (int j = 0; j < p; j++) {
            prc_screen_set_source(screen, g, j, prc_group_residuals(&groups[g], j));
            prc_screen_set_target(screen, g, j, prc_group_residuals(&groups[g], j));
        }
    }
    prc_stage(context, "screening the pairs");
    PRC_TRY(prc_screen_run(context, screen, 0, 0.5));
    add_partners(&list, screen, p, FIRST_PARTNERS);
    make_layout(&scratch, p, &list, &layout);
    PRC_TRY(PRC_CHECK(context, &scratch));
    add_partners(&list, screen, p, CORRELATED);
    for (int g = 0; g < count; g++) {
        prc_group first = groups[g];
        first.layout = layout;
        first.unseen = NULL;
        PRC_TRY(regress_group(context, &scratch, &first, &list, screen, g));
    }
    PRC_TRY(prc_screen_run(context, screen, 0.5, 1));
    add_partners(&list, screen, p, CONDITIONAL);
    for (size_t k = 0; k < extra; k++) {
        add_pair(&list, mapped[k].i, mapped[k].j);
    }
    make_layout(pool, p, &list, &layout);
    for (int g = 0; g < count; g++) {
        groups[g].layout = layout;
    }
    status = PRC_CHECK(context, pool);
done:
    prc_pool_free(&scratch);
    return status;
}

precisio_status prc_candidates_uneven(prc_context *context, prc_pool *pool, const prc_group *group,
                                      const prc_row_sets *sets, prc_layout *layout)
{
    precisio_status status;
    const int p = group->p;
    prc_pool scratch = {0};
    prc_screen_part *parts = PRC_NEW(&scratch, prc_screen_part, sets->count);
    for (int k = 0; parts && k < sets->count; k++) {
        parts[k] = (prc_screen_part){sets->sizes[k], sets->sizes[k]};
    }
    prc_screen *screen = parts ? prc_screen_new(&scratch, p, sets->count, parts, true) : NULL;
    pair_list list = {0, PRC_NEW(&scratch, prc_pair, (size_t)p * UNEVEN)};
    double *column = PRC_NEW(&scratch, double, group->rows);
    const int *rows = sets->rows;
    PRC_TRY(PRC_CHECK(context, &scratch));
    for (int k = 0; k < sets->count; rows += sets->sizes[k++]) {
        for (int j = 0; j < p; j++) {
            for (int i = 0; i < sets->sizes[k]; i++) {
                column[i] = prc_group_residuals(group, j)[rows[i]];
            }
            prc_screen_set_source(screen, k, j, column);
            prc_screen_set_target(screen, k, j, column);
        }
    }
    PRC_TRY(prc_screen_run(context, screen, 0, 1));
    add_partners(&list, screen, p, UNEVEN);
    make_layout(pool, p, &list, layout);
    status = PRC_CHECK(context, pool);
done:
    prc_pool_free(&scratch);
    return status;
}
