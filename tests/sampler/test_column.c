#include "support/check.h"

#include "base/matrix.h"
#include "sampler/column.h"

static prc_random stream;

static double *random_precision(int p)
{
    double *x = NEW(double, prc_padded(2 * p * p)), *precision = NEW(double, p *p);
    prc_random_normals(&stream, 2 * prc_square(p), x);
    prc_matrix_scatter(2 * p, p, x, precision);
    return precision;
}

static prc_column loaded_column(int p, const double *precision)
{
    prc_column column;
    prc_arena arena = {0};
    prc_column_bind(&column, p, &arena);
    assert_true(prc_arena_allocate(&arena, &pool));
    prc_column_bind(&column, p, &arena);
    assert_true(prc_column_load(&column, precision, NEW(double, p *p)));
    return column;
}

static void assert_holds_inverse(prc_column *column, const double *precision)
{
    const int p = column->p;
    double *held = NEW(double, p *p), *inverse = NEW(double, p *p), log_det;
    assert_true(prc_matrix_invert(p, precision, inverse, &log_det));
    prc_column_lower_covariance(column, held);
    prc_matrix_mirror(p, held);
    for (int e = 0; e < p * p; e++) {
        assert_near(held[e], inverse[e], 1e-10 * inverse[0]);
    }
    for (int i = 0; i < p; i++) {
        assert_near(column->diagonal[i], inverse[i * p + i], 1e-10 * inverse[0]);
    }
    assert_near(column->log_det, log_det, 1e-8);
}

static const int SIZES[] = {1, 2, 3, 7, 8, 9, 17, 40, 261};

TEST(any_moves_keep_the_inverse_current)
{
    prc_random_seed(&stream, 1);
    for (size_t s = 0; s < sizeof SIZES / sizeof *SIZES; s++) {
        const int p = SIZES[s];
        double *precision = random_precision(p);
        prc_column column = loaded_column(p, precision);
        for (int round = 0; round < 60; round++) {
            const int j = prc_random_index(&stream, p);
            prc_column_open(&column, precision, j);
            assert_near(column.gamma + prc_column_quadratic(&column), precision[j * p + j],
                        1e-8 * p);
            for (int moves = p > 1 ? prc_random_index(&stream, 4) : 0; moves > 0; moves--) {
                const int i = (j + 1 + prc_random_index(&stream, p - 1)) % p;
                prc_column_move(&column, i, 0.3 * prc_random_normal(&stream));
            }
            prc_column_close(&column, precision, p * (0.5 + prc_random_uniform(&stream)));
        }
        assert_holds_inverse(&column, precision);
    }
}

TEST(the_fused_scan_equals_single_moves)
{
    prc_random_seed(&stream, 2);
    for (size_t s = 0; s < sizeof SIZES / sizeof *SIZES; s++) {
        const int p = SIZES[s];
        double *precision = random_precision(p), *twin = NEW(double, p *p);
        memcpy(twin, precision, prc_square(p) * sizeof(double));
        prc_column fused = loaded_column(p, precision), plain = loaded_column(p, twin);
        double *gain = NEW(double, fused.stride), *step = NEW(double, fused.stride);
        for (int j = 0; j < p && j < 10; j++) {
            prc_column_open(&fused, precision, j);
            prc_column_open(&plain, twin, j);
            for (int i = 0; i < p; i++) {
                gain[i] = i == j ? 0 : prc_random_uniform(&stream) / plain.diagonal[i];
                step[i] = i == j ? 0 : 0.2 * prc_random_normal(&stream);
                prc_column_move(&plain, i, step[i] - gain[i] * plain.z[i]);
            }
            fused.kernels->relax(&fused, gain, step);
            for (int i = 0; i < p; i++) {
                fused.beta[i] += step[i];
                assert_near(fused.beta[i], plain.beta[i], 1e-8);
                assert_near(fused.z[i], plain.z[i], 1e-10);
            }
            prc_column_close(&fused, precision, p);
            prc_column_close(&plain, twin, p);
        }
        assert_holds_inverse(&fused, precision);
    }
}

RUN_TESTS(CASE(any_moves_keep_the_inverse_current), CASE(the_fused_scan_equals_single_moves))
