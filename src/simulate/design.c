/* Lays models out as blocks and groups, and draws rows from them. */
#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "simulate/simulate.h"

enum { DEFAULT_P = 30, ROWS_AT_ONCE = 256 };

static precisio_status check_model(prc_context *context, const prc_recipe *recipe)
{
    const prc_family model = recipe->model;
    if (!isnan(recipe->strength) && !prc_family_has_strength(model)) {
        return PRC_REFUSE(context, "this --model has no strength to set: leave out --strength");
    }
    if (!isnan(recipe->degree) && model != PRC_FAMILY_RANDOM && model != PRC_FAMILY_BAND &&
        model != PRC_FAMILY_MIXED) {
        return PRC_REFUSE(context, "--degree needs --model random, band or mixed");
    }
    if (recipe->groups == 1 && recipe->removed + recipe->flipped > 0) {
        return PRC_REFUSE(context, "--removed and --flipped need --groups 2 or more");
    }
    if (recipe->sizes && recipe->blocks > 0) {
        return PRC_REFUSE(context, "give --blocks or --sizes, not both");
    }
    return PRECISIO_OK;
}

static precisio_status count_variables(prc_context *context, const prc_recipe *recipe, int *p)
{
    *p = recipe->p > 0 ? (int)recipe->p : DEFAULT_P;
    if (!recipe->sizes) {
        const int64_t blocks = recipe->blocks > 0 ? recipe->blocks : 0;
        return blocks + recipe->singles <= *p
                   ? PRECISIO_OK
                   : PRC_REFUSE(context,
                                "--blocks and --singles need %d variables: raise -p from %d",
                                (int)(blocks + recipe->singles), *p);
    }
    double total = (double)recipe->singles;
    for (size_t b = 0; b < recipe->sizes->count; b++) {
        const double size = recipe->sizes->numbers[b];
        if (size != floor(size)) {
            return PRC_REFUSE(context, "--sizes takes whole numbers, not %g", size);
        }
        total += size;
    }
    if (total < 2 || total > PRECISIO_MAX_VARIABLES) {
        return PRC_REFUSE(context, "--sizes and --singles add up to %.0f: keep that from 2 to %d",
                          total, PRECISIO_MAX_VARIABLES);
    }
    if (recipe->p > 0 && total != *p) {
        return PRC_REFUSE(context, "--sizes and --singles add up to %.0f, not to %d: leave out -p",
                          total, *p);
    }
    *p = (int)total;
    return PRECISIO_OK;
}

static void fill_blocks(const prc_recipe *recipe, int p, prc_design_block block)
{
    double *precision = block.precision;
    const int joined = p - (int)recipe->singles;
    const int count = recipe->sizes        ? (int)recipe->sizes->count
                      : recipe->blocks > 0 ? (int)recipe->blocks
                                           : prc_family_blocks(recipe->model, joined);
    for (int i = 0; i < p; i++) {
        precision[i * p + i] = 1;
    }
    for (int b = 0; b < count; b++) {
        block.size =
            recipe->sizes ? (int)recipe->sizes->numbers[b] : joined / count + (b < joined % count);
        prc_family_fill(recipe->model, b, block);
        block.precision += block.size * (p + 1);
    }
    prc_matrix_mirror(p, precision);
}

/* Makes each later group a copy of the first, with its own choice of edges removed or flipped. */
static precisio_status vary_groups(prc_context *context, prc_pool *pool, const prc_recipe *recipe,
                                   prc_random *random, const prc_design *design)
{
    const int p = design->p, changes = (int)(recipe->removed + recipe->flipped);
    int *edges = PRC_NEW(pool, int, prc_pair_count(p)), count = 0;
    if (!edges) {
        return PRC_NO_MEMORY(context);
    }
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < i; j++) {
            if (design->precision[i * p + j] != 0) {
                edges[count++] = i * p + j;
            }
        }
    }
    if (changes > count) {
        return PRC_REFUSE(context, "the model has %d edges, not %d: lower --removed or --flipped",
                          count, changes);
    }
    for (int g = 1; g < design->groups; g++) {
        double *precision = design->precision + g * prc_square(p);
        memcpy(precision, design->precision, prc_square(p) * sizeof(double));
        prc_random_shuffle(random, count, edges);
        for (int e = 0; e < changes; e++) {
            precision[edges[e]] = e < recipe->removed ? 0 : -precision[edges[e]];
        }
        prc_matrix_mirror(p, precision);
    }
    return PRECISIO_OK;
}

precisio_status prc_design_make(prc_context *context, prc_pool *pool, const prc_recipe *recipe,
                                prc_random *random, prc_design *design)
{
    precisio_status status;
    int p;
    PRC_TRY(check_model(context, recipe));
    PRC_TRY(count_variables(context, recipe, &p));
    const double cells = (double)recipe->groups * p * ((double)recipe->n + 8.0 * p);
    PRC_TRY(prc_check_memory(context, cells * sizeof(double), "lower -n, -p or --groups"));
    *design =
        (prc_design){p, (int)recipe->groups, PRC_NEW(pool, double, prc_square(p) * recipe->groups)};
    double *work = PRC_NEW(pool, double, 2 * p);
    PRC_TRY(PRC_CHECK(context, pool));
    fill_blocks(recipe, p,
                (prc_design_block){design->precision, 0, p, recipe->strength, recipe->degree,
                                   random, work});
    if (design->groups > 1) {
        status = vary_groups(context, pool, recipe, random, design);
    }
done:
    return status;
}

/* With K = L L', the solution of L'x = z has covariance inverse K. O(p^2) a row. */
static void draw_rows(int p, const double *factor, int count, prc_random *random, double *rows)
{
    for (int cell = 0; cell < count * p; cell++) {
        rows[cell] = prc_random_normal(random);
    }
    dtrsm_("L", "U", "N", "N", &p, &count, &(double){1}, factor, &p, rows, &p, 1, 1, 1, 1);
}

precisio_status prc_design_draw(prc_context *context, const prc_design *design, int n,
                                prc_random *random, double *const *columns)
{
    precisio_status status;
    prc_pool pool = {0};
    const int p = design->p;
    double *factor = PRC_NEW(&pool, double, prc_square(p));
    double *rows = PRC_NEW(&pool, double, (ROWS_AT_ONCE * p));
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int g = 0; g < design->groups; g++) {
        memcpy(factor, design->precision + g * prc_square(p), prc_square(p) * sizeof(double));
        bool definite = prc_matrix_cholesky(p, factor, NULL);
        for (int i = 0; definite && i < p; i++) { /* a pivot this small is a rounded zero */
            definite = factor[i * p + i] > 1e-6;
        }
        if (!definite) {
            PRC_TRY(PRC_REFUSE(context, "the model is not positive definite %s",
                               g > 0 ? "once its edges are changed: lower --removed, --flipped or "
                                       "--strength, or use --model chain or random"
                                     : "at this size: lower --strength or -p, or raise --blocks"));
        }
        for (int first = 0; first < n; first += ROWS_AT_ONCE) {
            const int count = n - first < ROWS_AT_ONCE ? n - first : ROWS_AT_ONCE;
            draw_rows(p, factor, count, random, rows);
            for (int j = 0; j < p; j++) {
                for (int r = 0; r < count; r++) {
                    columns[j][(size_t)g * n + first + r] = rows[r * p + j];
                }
            }
            PRC_TRY(prc_progress(context, (g + (double)(first + count) / n) / design->groups));
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}
