/* Rows that are near copies of each other, as technical replicates are. In the shortest tree
 * through all rows, the links within such sets are then far shorter than all others. O(n^2 p). */
#include "base/moments.h"
#include "base/sort.h"
#include "table/kinds.h"

/* In fewer variables near neighbours are common, and among items equal ones. */
enum { FEWEST_VARIABLES = 5, MOST_VARIABLES = 64, MOST_ROWS = 4000 };
enum { FEWEST_SETS = 8, LARGEST_SET = 12 };
/* The logarithms of the links' squared lengths must fall into two classes that explain this share
 * of their variance (a flat law gives 0.75), and whose squared lengths differ by this factor. */
static const double TWO_CLASSES = 0.8, FAR_SHORTER = 3;
/* Of a link's squared length for each variable, in units in which unrelated rows have 2. */
static const double SHORTEST = 0.01;

typedef struct tree {
    int count, p;
    int *rows;      /* of the table */
    double *scores; /* row by row */
    int *order, *parent;
    double *lengths; /* of each row's link to its parent */
} tree;

static void take_scores(const prc_sheet *sheet, prc_pool *pool, tree *t)
{
    const prc_span named = prc_span_by_name(pool, sheet->variables, sheet->p);
    const int looked = sheet->p < MOST_VARIABLES ? sheet->p : MOST_VARIABLES;
    double *x = PRC_NEW(pool, double, t->count);
    int *order = PRC_NEW(pool, int, 2 * t->count);
    t->scores = PRC_NEW(pool, double, t->count *MOST_VARIABLES);
    for (int k = 0; k < looked && !pool->failed; k++) {
        const prc_sheet_column *column = named.columns[(int64_t)k * sheet->p / looked];
        if (prc_sheet_census(sheet, column).count > PRC_MOST_CATEGORIES) {
            prc_take_ranks(column->numbers, t->rows, t->count, order, x);
            prc_center(t->count, x);
            const double unit = sqrt(t->count) / prc_norm(t->count, x);
            for (int i = 0; i < t->count; i++) {
                t->scores[i * MOST_VARIABLES + t->p] = x[i] * unit;
            }
            t->p++;
        }
    }
}

/* Over the variables that both rows have. */
static double distance(const tree *t, int a, int b)
{
    const double *x = t->scores + a * MOST_VARIABLES, *y = t->scores + b * MOST_VARIABLES;
    double sum = 0;
    int seen = 0;
    for (int j = 0; j < t->p; j++) {
        const double square = (x[j] - y[j]) * (x[j] - y[j]);
        sum += isnan(square) ? 0 : square;
        seen += !isnan(square);
    }
    return seen >= FEWEST_VARIABLES ? sum / seen + SHORTEST : 2;
}

/* Prim's algorithm. `order` gets the rows as they join, and `lengths` become logarithms. */
static void grow(const tree *t)
{
    for (int i = 0; i < t->count; i++) {
        t->order[i] = i;
        t->lengths[i] = INFINITY;
    }
    for (int k = 1; k < t->count; k++) {
        int *nearest = t->order + k;
        for (int *row = t->order + k; row < t->order + t->count; row++) {
            const double length = distance(t, *row, t->order[k - 1]);
            if (length < t->lengths[*row]) {
                t->lengths[*row] = length;
                t->parent[*row] = t->order[k - 1];
            }
            nearest = t->lengths[*row] < t->lengths[*nearest] ? row : nearest;
        }
        const int joining = *nearest;
        *nearest = t->order[k];
        t->order[k] = joining;
        t->lengths[joining] = log(t->lengths[joining]);
    }
}

/* The longest of the short links by Otsu's (1979) rule, or -infinity if they are no class. */
static double find_cut(int count, const double *lengths, int *order)
{
    double total = 0, squares = 0, sum = 0, best = 0, cut = -INFINITY;
    prc_sort_order((size_t)count, lengths, order, order + count);
    for (int k = 0; k < count; k++) {
        total += lengths[k];
        squares += lengths[k] * lengths[k];
    }
    for (int k = 1; k < count; k++) {
        sum += lengths[order[k - 1]];
        const double gap = (total - sum) / (count - k) - sum / k;
        const double explained = gap * gap * k * (count - k) / (count * squares - total * total);
        if (explained > best) {
            best = explained;
            cut = best > TWO_CLASSES && gap > log(FAR_SHORTER) ? lengths[order[k - 1]] : -INFINITY;
        }
    }
    return cut;
}

/* Returns the number of sets, or 0 if they are not shaped like replicates: a fifth of the rows
 * must repeat another. */
static int number_sets(const tree *t, double cut, int *sizes, int *subject)
{
    int sets = 0, repeated = 0;
    for (const int *row = t->order; row < t->order + t->count; row++) {
        const int set = subject[t->rows[*row]] =
            t->lengths[*row] <= cut ? subject[t->rows[t->parent[*row]]] : sets++;
        repeated += ++sizes[set] == 2;
        if (sizes[set] > LARGEST_SET) {
            return 0;
        }
    }
    return repeated >= FEWEST_SETS && 5 * (t->count - sets) >= t->count ? sets : 0;
}

precisio_status prc_sheet_find_replicates(prc_sheet *sheet)
{
    precisio_status status;
    prc_pool pool = {0};
    tree t = {.rows = PRC_NEW(&pool, int, sheet->rows)};
    for (int i = 0; t.rows && i < sheet->rows; i++) {
        t.rows[t.count] = i;
        t.count += sheet->member[i] >= 0;
    }
    if (t.count >= 2 * FEWEST_SETS && t.count <= MOST_ROWS) {
        take_scores(sheet, &pool, &t);
    }
    const int count = t.p >= FEWEST_VARIABLES ? t.count : 0;
    t.order = PRC_NEW(&pool, int, count);
    t.parent = PRC_NEW(&pool, int, count);
    t.lengths = PRC_NEW(&pool, double, count);
    int *order = PRC_NEW(&pool, int, 2 * count), *sizes = PRC_NEW(&pool, int, count);
    int *subject = PRC_NEW(sheet->pool, int, count > 0 ? sheet->rows : 0);
    PRC_TRY(PRC_CHECK(sheet->context, &pool));
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    if (count > 0) {
        grow(&t);
        sheet->subject_count =
            number_sets(&t, find_cut(count - 1, t.lengths + 1, order), sizes, subject);
    }
    if (sheet->subject_count > 0) {
        sheet->subject = subject;
        prc_note(sheet->context,
                 "Took the %d rows for replicates of %d samples, since they come in sets of near "
                 "copies. --no-checks takes them as independent.",
                 count, sheet->subject_count);
    }
done:
    prc_pool_free(&pool);
    return status;
}
