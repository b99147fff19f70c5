#include "compare/local.h"

#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/vector.h"
#include "observe/candidates.h"
#include "observe/neighbours.h"

enum { ROWS_PER_NEIGHBOUR = 4, SIDE = PRC_MOST_LOCAL + 1 };

/* Keeps the regressions of a deal with near copies, or with an empty column, solvable. */
static const double RIDGE = 1e-9;

static int place_of(const prc_neighbourhood *neighbourhood, int variable)
{
    for (int k = 0; k < neighbourhood->count; k++) {
        if (neighbourhood->members[k] == variable) {
            return k;
        }
    }
    return -1;
}

int prc_local_find(const prc_local *local, prc_pair ends)
{
    const prc_neighbourhood *one = &local->neighbourhoods[ends.i],
                            *two = &local->neighbourhoods[ends.j];
    const int first = place_of(one, ends.j), second = place_of(two, ends.i);
    return first >= 0 ? one->edges[first] : second >= 0 ? two->edges[second] : -1;
}

/* Puts i in the regression of j, if there is room. */
static void add_neighbour(prc_local *local, int most, int j, int i, double sign)
{
    prc_neighbourhood *own = &local->neighbourhoods[j];
    if (own->count == most || place_of(own, i) >= 0) {
        return;
    }
    const prc_pair ends = {i < j ? i : j, i < j ? j : i};
    const int twin = prc_local_find(local, ends), edge = twin >= 0 ? twin : local->edge_count++;
    local->edges[edge] = (prc_local_edge){ends, 1 + (twin >= 0), sign};
    own->members[own->count] = i;
    own->edges[own->count++] = edge;
}

/* An edge that changes sign cancels in all rows together. But each bundle lies within a group, so
 * its correlation varies between them, whatever their labels. */
static precisio_status find_uneven(prc_context *context, prc_pool *pool, const prc_dealer *dealer,
                                   const prc_bundles *bundles, const prc_group *all,
                                   prc_layout *uneven)
{
    const prc_row_sets sets = {bundles->count, PRC_NEW(pool, int, bundles->count),
                               PRC_NEW(pool, int, dealer->rows)};
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    for (int k = 0, *rows = sets.rows; k < bundles->count; rows += sets.sizes[k++]) {
        const prc_bundle *bundle = &bundles->items[k];
        for (const int *u = bundle->units; u < bundle->units + bundle->size; u++) {
            for (int i = 0; i < dealer->units.items[*u].rows; i++) {
                rows[sets.sizes[k]++] = dealer->units.items[*u].first + i;
            }
        }
    }
    return prc_candidates_uneven(context, pool, all, &sets, uneven);
}

/* Adds the pairs of a layout that are no edges and not in `earlier`, which may be NULL. */
static void list_others(prc_local *local, const prc_layout *layout, const prc_layout *earlier)
{
    for (int j = 0; j < local->p; j++) {
        const prc_row row = prc_layout_row(layout, j);
        const prc_row known = earlier ? prc_layout_row(earlier, j) : row;
        for (int k = 0; k < row.count; k++) {
            const prc_pair ends = {prc_row_other(&row, k), j};
            if (ends.i < j && prc_local_find(local, ends) < 0 &&
                !(earlier && prc_row_find(&known, ends.i) >= 0)) {
                local->pairs[local->pair_count++] = ends;
            }
        }
    }
}

static bool list_pairs(prc_pool *pool, const prc_group *all, const prc_layout *uneven,
                       prc_local *local)
{
    const prc_layout pooled = prc_group_layout(all);
    const bool wide = prc_group_is_wide(all);
    local->pairs = PRC_NEW(pool, prc_pair,
                           wide ? (pooled.listed + uneven->listed) / 2 : prc_pair_count(local->p));
    if (!local->pairs) {
        return false;
    }
    for (int e = 0; e < local->edge_count; e++) {
        local->pairs[local->pair_count++] = local->edges[e].ends;
    }
    list_others(local, &pooled, NULL);
    if (wide) {
        list_others(local, uneven, &pooled);
    }
    return true;
}

precisio_status prc_local_new(prc_context *context, prc_pool *pool, const prc_dealer *dealer,
                              const prc_bundles *bundles, prc_local *local)
{
    precisio_status status;
    const prc_dataset *dataset = dealer->dataset;
    const int p = dataset->p;
    prc_pool scratch = {0};
    prc_group all = {.p = p,
                     .rows = dealer->rows,
                     .latent.residuals = dealer->residuals,
                     .scatter = dataset->wide ? NULL : PRC_NEW(&scratch, double, prc_square(p))};
    prc_sparse_matrix k;
    prc_layout uneven = {0};
    double most = PRC_MOST_LOCAL;
    *local = (prc_local){.p = p,
                         .neighbourhoods = PRC_NEW(pool, prc_neighbourhood, p),
                         .edges = PRC_NEW(pool, prc_local_edge, (size_t)p * PRC_MOST_LOCAL)};
    prc_sparse_matrix_new(&scratch, p, (size_t)p * PRC_MOST_NEIGHBOURS, &k);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(PRC_CHECK(context, &scratch));
    for (int g = 0; g < dataset->group_count; g++) {
        all.n = all.freedom += dataset->groups[g].freedom;
        most = fmin(most, fmax(1, dataset->groups[g].freedom / ROWS_PER_NEIGHBOUR));
    }
    if (dataset->wide) { /* the fit's own candidates depend on the labels */
        PRC_TRY(prc_candidates_find(context, &scratch, NULL, 1, &all));
        PRC_TRY(find_uneven(context, &scratch, dealer, bundles, &all, &uneven));
    } else {
        prc_matrix_gram(p, dealer->rows, dealer->residuals, all.scatter);
    }
    PRC_TRY(prc_neighbours_select(context, &all, &k));
    for (int pass = 0; pass < 2; pass++) { /* a variable's own choices, then those that chose it */
        for (int j = 0; j < p; j++) {
            for (size_t e = k.first[j]; e < k.first[j + 1]; e++) {
                add_neighbour(local, (int)most, pass ? k.column[e] : j, pass ? j : k.column[e],
                              k.value[e] < 0 ? 1 : -1);
            }
        }
    }
    status = list_pairs(pool, &all, &uneven, local) ? PRECISIO_OK : PRC_NO_MEMORY(context);
done:
    prc_pool_free(&scratch);
    return status;
}

/* By the sweep operator. LAPACK's overhead would be many times the work. */
static void invert(int size, double matrix[][SIDE])
{
    for (int k = 0; k < size; k++) {
        const double inverse = 1 / matrix[k][k];
        for (int a = 0; a < size; a++) {
            const double factor = a == k ? 0 : matrix[a][k] * inverse;
            for (int b = 0; b < size; b++) {
                matrix[a][b] -= factor * matrix[k][b];
            }
            matrix[a][k] = a == k ? matrix[k][k] : -factor;
        }
        for (int b = 0; b < size; b++) {
            matrix[k][b] *= inverse;
        }
        matrix[k][k] = inverse;
    }
}

void prc_local_regress(const prc_local *local, int rows, const double *table, double *z,
                       double *errors, double *units)
{
    const prc_vector_kernels *vector = prc_vector();
    const size_t n = (size_t)rows;
    double k[SIDE][SIDE] = {{0}};
    memset(z, 0, (size_t)local->edge_count * sizeof *z);
    memset(errors, 0, n * local->p * sizeof *errors);
    for (int j = 0; j < local->p; j++) {
        const prc_neighbourhood *own = &local->neighbourhoods[j];
        const int last = own->count;
        const double *columns[SIDE];
        for (int a = 0; a <= last; a++) {
            columns[a] = table + n * (a < last ? own->members[a] : j);
            for (int b = 0; b < a; b++) {
                k[a][b] = k[b][a] = vector->dot(n, columns[a], columns[b]);
            }
            k[a][a] = 1 + RIDGE;
        }
        invert(last + 1, k);
        const double unit = units[j] = 1 / sqrt(k[last][last]);
        for (int a = 0; a <= last; a++) {
            vector->axpy(n, k[last][a] * unit, columns[a], errors + n * j);
            if (a < last) {
                z[own->edges[a]] -= k[last][a];
            }
        }
    }
    for (int e = 0; e < local->edge_count; e++) {
        const prc_local_edge *edge = &local->edges[e];
        z[e] =
            prc_nearly_fisher(z[e] * units[edge->ends.i] * units[edge->ends.j] / edge->regressions);
    }
}

void prc_local_multiply(const prc_local *local, int rows, const double *table, double *square,
                        double *products)
{
    const prc_vector_kernels *vector = prc_vector();
    const size_t n = (size_t)rows, p = (size_t)local->p;
    if (square) {
        dsyrk_("U", "T", &local->p, &rows, &(double){1}, table, &rows, &(double){0}, square,
               &local->p, 1, 1);
    }
    for (size_t e = 0; e < local->pair_count; e++) {
        const prc_pair ends = local->pairs[e];
        products[e] = square ? square[ends.j * p + ends.i]
                             : vector->dot(n, table + ends.i * n, table + ends.j * n);
    }
}
