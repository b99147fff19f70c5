/* Lays models out as blocks and groups, and draws rows from them. */
#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "simulate/simulate.h"

enum { DEFAULT_P = 30, ROWS_AT_ONCE = 256 };

static precisio_status check_model(prc_context *context, const prc_settings *settings)
{
    const prc_family model = settings->model;
    if (!isnan(settings->strength) && !prc_family_has_strength(model)) {
        return PRC_REFUSE(context, "this --model has no strength to set: leave out --strength");
    }
    if (!isnan(settings->degree) && model != PRC_FAMILY_RANDOM && model != PRC_FAMILY_BAND &&
        model != PRC_FAMILY_MIXED) {
        return PRC_REFUSE(context, "--degree needs --model random, band or mixed");
    }
    if (settings->groups == 1 && settings->removed + settings->flipped > 0) {
        return PRC_REFUSE(context, "--removed and --flipped need --groups 2 or more");
    }
    if (settings->sizes && settings->simulate_blocks > 0) {
        return PRC_REFUSE(context, "give --blocks or --sizes, not both");
    }
    return PRECISIO_OK;
}

static precisio_status count_variables(prc_context *context, const prc_settings *settings, int *p)
{
    *p = settings->simulate_p > 0 ? (int)settings->simulate_p : DEFAULT_P;
    if (!settings->sizes) {
        const int64_t blocks = settings->simulate_blocks > 0 ? settings->simulate_blocks : 0;
        return blocks + settings->singles <= *p
                   ? PRECISIO_OK
                   : PRC_REFUSE(context,
                                "--blocks and --singles need %d variables: raise -p from %d",
                                (int)(blocks + settings->singles), *p);
    }
    double total = (double)settings->singles;
    for (size_t b = 0; b < settings->sizes->count; b++) {
        const double size = settings->sizes->numbers[b];
        if (size != floor(size)) {
            return PRC_REFUSE(context, "--sizes takes whole numbers, not %g", size);
        }
        total += size;
    }
    if (total < 2 || total > PRECISIO_MAX_VARIABLES) {
        return PRC_REFUSE(context, "--sizes and --singles add up to %.0f: keep that from 2 to %d",
                          total, PRECISIO_MAX_VARIABLES);
    }
    if (settings->simulate_p > 0 && total != *p) {
        return PRC_REFUSE(context, "--sizes and --singles add up to %.0f, not to %d: leave out -p",
                          total, *p);
    }
    *p = (int)total;
    return PRECISIO_OK;
}

static void fill_blocks(const prc_settings *settings, int p, prc_design_block block)
{
    double *precision = block.precision;
    const int joined = p - (int)settings->singles;
    const int count = settings->sizes                 ? (int)settings->sizes->count
                      : settings->simulate_blocks > 0 ? (int)settings->simulate_blocks
                                                      : prc_family_blocks(settings->model, joined);
    for (int i = 0; i < p; i++) {
        precision[i * p + i] = 1;
    }
    for (int b = 0; b < count; b++) {
        block.size = settings->sizes ? (int)settings->sizes->numbers[b]
                                     : joined / count + (b < joined % count);
        prc_family_fill(settings->model, b, block);
        block.precision += block.size * (p + 1);
    }
    prc_matrix_mirror(p, precision);
}

/* Makes each later group a copy of the first, with its own choice of edges removed or flipped. */
static precisio_status vary_groups(prc_context *context, prc_pool *pool,
                                   const prc_settings *settings, prc_random *random,
                                   const prc_design *design)
{
    const int p = design->p, changes = (int)(settings->removed + settings->flipped);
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
            precision[edges[e]] = e < settings->removed ? 0 : -precision[edges[e]];
        }
        prc_matrix_mirror(p, precision);
    }
    return PRECISIO_OK;
}

precisio_status prc_design_make(prc_context *context, prc_pool *pool, const prc_settings *settings,
                                prc_random *random, prc_design *design)
{
    precisio_status status;
    int p;
    PRC_TRY(check_model(context, settings));
    PRC_TRY(count_variables(context, settings, &p));
    const double cells = (double)settings->groups * p * ((double)settings->simulate_n + 8.0 * p);
    PRC_TRY(prc_check_memory(context, cells * sizeof(double), "lower -n, -p or --groups"));
    *design = (prc_design){p, (int)settings->groups,
                           PRC_NEW(pool, double, prc_square(p) * settings->groups)};
    double *work = PRC_NEW(pool, double, 2 * p);
    PRC_TRY(PRC_CHECK(context, pool));
    fill_blocks(settings, p,
                (prc_design_block){design->precision, 0, p, settings->strength, settings->degree,
                                   random, work});
    if (design->groups > 1) {
        status = vary_groups(context, pool, settings, random, design);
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
