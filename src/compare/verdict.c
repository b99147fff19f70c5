#include "compare/verdict.h"

#include <math.h>

#include "base/sort.h"

precisio_status prc_q_values(prc_context *context, int count, double least, prc_test *tests)
{
    precisio_status status;
    prc_pool pool = {0};
    double *keys = PRC_NEW(&pool, double, count), rate = 1;
    int *order = PRC_NEW(&pool, int, 2 * (size_t)count);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int k = 0; k < count; k++) {
        keys[k] = tests[k].p_value;
    }
    prc_sort_order((size_t)count, keys, order, order + count);
    for (int k = count - 1; k >= 0; k--) {
        rate = fmin(rate, keys[order[k]] * count / (k + 1));
        tests[order[k]].q_value = fmax(rate, least);
    }
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_verdict_declare(prc_context *context, prc_shuffling *shuffling, double alpha,
                                    double fdr, prc_contrasts *contrasts)
{
    precisio_status status;
    prc_pool pool = {0};
    const double whole = shuffling ? shuffling->tests[PRC_TEST_STRUCTURE].p_value : 0;
    const double least = whole <= alpha ? whole : 1;
    prc_test *tests = PRC_NEW(&pool, prc_test, contrasts->count);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int k = 0; k < contrasts->count; k++) {
        tests[k].p_value = contrasts->items[k].p_value;
    }
    PRC_TRY(prc_q_values(context, contrasts->count, least, tests));
    for (int k = 0; k < contrasts->count; k++) {
        prc_contrast *c = &contrasts->items[k];
        c->q_value = fmax(tests[k].q_value, 1 - c->probability);
        c->declared = c->q_value <= fdr && c->q_value < 1;
    }
    if (shuffling) {
        prc_test *strength = &shuffling->tests[PRC_TEST_STRENGTH];
        shuffling->tests[PRC_TEST_STRUCTURE].q_value = whole;
        strength->q_value = fmax(strength->p_value, least);
    }
done:
    prc_pool_free(&pool);
    return status;
}

static void add_contrast(const prc_contrast *c, prc_test *test, int *size)
{
    *test = (prc_test){fmax(test->value, fabs(c->errors)), fmin(test->p_value, c->p_value),
                       fmin(test->q_value, c->q_value)};
    ++*size;
}

precisio_status prc_verdict_parts(prc_context *context, const prc_contrasts *contrasts, int count,
                                  const int *sets, prc_test *tests)
{
    prc_pool pool = {0};
    int *sizes = PRC_NEW(&pool, int, count);
    if (pool.failed) {
        return PRC_NO_MEMORY(context);
    }
    for (int k = 0; k < count; k++) {
        tests[k] = (prc_test){0, 1, 1};
    }
    for (const prc_contrast *c = contrasts->items; c < contrasts->items + contrasts->count; c++) {
        const int one = sets ? sets[c->ends.i] : c->ends.i,
                  two = sets ? sets[c->ends.j] : c->ends.j;
        add_contrast(c, &tests[one], &sizes[one]);
        if (two != one) {
            add_contrast(c, &tests[two], &sizes[two]);
        }
    }
    for (int k = 0; k < count; k++) {
        tests[k].p_value = fmin(tests[k].p_value * fmax(sizes[k], 1), 1);
    }
    prc_pool_free(&pool);
    return PRECISIO_OK;
}
