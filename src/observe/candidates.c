#include "observe/candidates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/threads.h"
#include "observe/neighbours.h"

/* The partners that each variable names: for its regression, and then the two kinds that are kept.
 * Among 1,000 variables of noise the last of those has a z-score of 2.8, where an edge is still far
 * from likely. Being named by others lengthens a row, up to a limit that keeps hubs affordable. */
enum { FIRST_PARTNERS = 12, CORRELATED = 4, CONDITIONAL = 5, LONGEST_ROW = 512 };

/* The same for uneven pairs. Their score has many degrees of freedom, and so ranks less surely. */
enum { UNEVEN = 8 };

/* Variables whose products with all others are held at once. */
enum { BLOCK = 128 };

/* Some rows, column by column. The products of its sources and targets are z-scores. */
typedef struct part {
    int rows;
    double freedom;
    float *sources, *targets;
} part;

typedef struct screen {
    int count, p, wanted;
    part *parts;
    bool uneven;   /* only what differs between the parts counts */
    int *partners; /* `wanted` for each variable, best first */
} screen;

/* Single precision is ample for a ranking, and twice as fast. */
static void normalize(int rows, const double *x, double length, float *out)
{
    double squares = 0;
    for (int i = 0; i < rows; i++) {
        squares += x[i] * x[i];
    }
    const double factor = squares > 0 ? length / sqrt(squares) : 0;
    for (int i = 0; i < rows; i++) {
        out[i] = (float)(x[i] * factor);
    }
}

static bool new_part(prc_pool *pool, int p, int rows, double freedom, part *out)
{
    const size_t size = (size_t)rows * p;
    *out = (part){rows, freedom, PRC_NEW(pool, float, size), PRC_NEW(pool, float, size)};
    return !pool->failed;
}

static void set_column(const part *own, size_t j, const double *x)
{
    normalize(own->rows, x, 1, own->sources + j * own->rows);
    normalize(own->rows, x, sqrt(own->freedom), own->targets + j * own->rows);
}

static void keep_best(const screen *s, int j, const float *scores)
{
    int *best = s->partners + (size_t)j * s->wanted, count = 0;
    float least = -INFINITY;
    for (int i = 0; i < s->p; i++) {
        if (scores[i] > least && i != j) {
            int place = count < s->wanted ? count++ : count - 1;
            for (; place > 0 && scores[best[place - 1]] < scores[i]; place--) {
                best[place] = best[place - 1];
            }
            best[place] = i;
            least = count == s->wanted ? scores[best[count - 1]] : least;
        }
    }
}

/* A pair's score is its chi-squared as an edge of all parts or, less its degrees of freedom, as
 * one of each. The difference of the two is how uneven it is. */
static precisio_status screen_block(prc_context *context, void *shared, int index)
{
    const screen *s = shared;
    const int first = index * BLOCK, count = s->p - first < BLOCK ? s->p - first : BLOCK;
    const size_t size = (size_t)count * s->p;
    prc_pool pool = {0};
    float *z = PRC_NEW(&pool, float, size), *squares = PRC_NEW(&pool, float, size);
    float *sums = PRC_NEW(&pool, float, s->count > 1 ? size : 0), total = 0;
    const precisio_status status = PRC_CHECK(context, &pool);
    for (int g = 0; status == PRECISIO_OK && g < s->count; g++) {
        const int rows = s->parts[g].rows;
        const float weight = sqrtf((float)s->parts[g].freedom);
        sgemm_("T", "N", &s->p, &count, &rows, &(float){1}, s->parts[g].targets, &rows,
               s->parts[g].sources + (size_t)first * rows, &rows, &(float){0}, z, &s->p, 1, 1);
        for (size_t e = 0; e < size; e++) {
            squares[e] += z[e] * z[e];
        }
        for (size_t e = 0; s->count > 1 && e < size; e++) {
            sums[e] += weight * z[e];
        }
        total += weight * weight;
    }
    for (size_t e = 0; status == PRECISIO_OK && s->count > 1 && e < size; e++) {
        const float together = sums[e] * sums[e] / total,
                    apart = squares[e] - 2 * (float)(s->count - 1);
        squares[e] = s->uneven ? squares[e] - together : together > apart ? together : apart;
    }
    for (int k = 0; status == PRECISIO_OK && k < count; k++) {
        keep_best(s, first + k, squares + (size_t)k * s->p);
    }
    prc_pool_free(&pool);
    return status;
}

static precisio_status run_screen(prc_context *context, screen *s, int wanted, double from,
                                  double to)
{
    s->wanted = wanted < s->p ? wanted : s->p - 1;
    return prc_parallel(context, (s->p + BLOCK - 1) / BLOCK, screen_block, s, from, to);
}

typedef struct pair_list {
    size_t count;
    prc_pair *pairs;
} pair_list;

static void add_pair(pair_list *list, int i, int j)
{
    list->pairs[list->count++] = (prc_pair){i < j ? i : j, i < j ? j : i};
}

static void add_partners(pair_list *list, const screen *s, int count)
{
    for (int j = 0; j < s->p; j++) {
        for (int k = 0; k < count && k < s->wanted; k++) {
            add_pair(list, j, s->partners[(size_t)j * s->wanted + k]);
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
            lengths[pair->i] < LONGEST_ROW && lengths[pair->j] < LONGEST_ROW) {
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

/* Lists the group's neighbours, and writes the errors of its regressions. */
static precisio_status regress_group(prc_context *context, prc_pool *pool, const prc_group *group,
                                     pair_list *list, float *errors)
{
    precisio_status status;
    prc_sparse_matrix k;
    double *column = PRC_NEW(pool, double, group->rows);
    prc_sparse_matrix_new(pool, group->p, (size_t)group->p * PRC_MOST_NEIGHBOURS, &k);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(prc_neighbours_select(context, group, &k));
    for (int j = 0; j < group->p; j++) {
        prc_sparse_matrix_combine(&k, j, group->rows, group->latent.residuals, column);
        normalize(group->rows, column, 1, errors + (size_t)j * group->rows);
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
    part parts[PRECISIO_MAX_GROUPS];
    screen s = {count, p, .parts = parts,
                .partners = PRC_NEW(&scratch, int, (size_t)p *FIRST_PARTNERS)};
    const prc_pair *mapped = NULL;
    const size_t extra = known ? prc_known_candidates(&scratch, known, count, groups, &mapped) : 0;
    pair_list list = {0,
                      PRC_NEW(&scratch, prc_pair,
                              extra + (size_t)p * (FIRST_PARTNERS + count * PRC_MOST_NEIGHBOURS))};
    prc_layout layout;
    for (int g = 0; g < count; g++) {
        new_part(&scratch, p, groups[g].rows, groups[g].freedom, &parts[g]);
        PRC_TRY(PRC_CHECK(context, &scratch));
        for (int j = 0; j < p; j++) {
            set_column(&parts[g], j, prc_group_residuals(&groups[g], j));
        }
    }
    prc_stage(context, "screening the pairs");
    PRC_TRY(run_screen(context, &s, FIRST_PARTNERS, 0, 0.5));
    add_partners(&list, &s, FIRST_PARTNERS);
    make_layout(&scratch, p, &list, &layout);
    PRC_TRY(PRC_CHECK(context, &scratch));
    add_partners(&list, &s, CORRELATED);
    for (int g = 0; g < count; g++) {
        prc_group first = groups[g];
        first.layout = layout;
        first.unseen = NULL;
        PRC_TRY(regress_group(context, &scratch, &first, &list, parts[g].sources));
    }
    PRC_TRY(run_screen(context, &s, CONDITIONAL, 0.5, 1));
    add_partners(&list, &s, CONDITIONAL);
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
    screen s = {sets->count, p, .parts = PRC_NEW(&scratch, part, sets->count), .uneven = true,
                .partners = PRC_NEW(&scratch, int, (size_t)p *UNEVEN)};
    pair_list list = {0, PRC_NEW(&scratch, prc_pair, (size_t)p * UNEVEN)};
    double *column = PRC_NEW(&scratch, double, group->rows);
    const int *rows = sets->rows;
    PRC_TRY(PRC_CHECK(context, &scratch));
    for (int k = 0; k < sets->count; rows += sets->sizes[k++]) {
        new_part(&scratch, p, sets->sizes[k], sets->sizes[k], &s.parts[k]);
        PRC_TRY(PRC_CHECK(context, &scratch));
        for (int j = 0; j < p; j++) {
            for (int i = 0; i < sets->sizes[k]; i++) {
                column[i] = prc_group_residuals(group, j)[rows[i]];
            }
            set_column(&s.parts[k], j, column);
        }
    }
    PRC_TRY(run_screen(context, &s, UNEVEN, 0, 1));
    add_partners(&list, &s, UNEVEN);
    make_layout(pool, p, &list, layout);
    status = PRC_CHECK(context, pool);
done:
    prc_pool_free(&scratch);
    return status;
}
