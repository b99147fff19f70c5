/* Holds web/core/blas.cpp to the routines' definitions, in every case and at random sizes. */
#include "base/blas.h"

#include <math.h>
#include <stdlib.h>

/* Matrices are the top left of these, column after column, so the stride is never their height. */
enum { MOST = 70, STRIDE = 73, ROUNDS = 96 };
typedef struct matrix {
    double at[MOST][STRIDE];
} matrix;

static const int LD = STRIDE;
static int passed, failed;

static int draw(int below)
{
    return (int)(lrand48() % below);
}

static matrix noise(void)
{
    matrix a;
    for (int e = 0; e < MOST * STRIDE; e++) {
        a.at[e / STRIDE][e % STRIDE] = drand48() - 0.5;
    }
    return a;
}

static double entry(const matrix *a, char trans, int i, int j)
{
    return trans == 'N' ? a->at[j][i] : a->at[i][j];
}

static bool is_within(char uplo, int i, int j)
{
    return uplo == 'U' ? i <= j : uplo == 'L' ? i >= j : true;
}

/* c with alpha a b + beta c in one triangle of its top left, or for 'A' in all of that. */
static matrix product(char uplo, char transa, char transb, int m, int n, int k, double alpha,
                      const matrix *a, const matrix *b, double beta, matrix c)
{
    for (int e = 0; e < m * n; e++) {
        const int i = e % m, j = e / m;
        double sum = 0;
        for (int l = 0; l < k; l++) {
            sum += entry(a, transa, i, l) * entry(b, transb, l, j);
        }
        c.at[j][i] = is_within(uplo, i, j) ? alpha * sum + beta * c.at[j][i] : c.at[j][i];
    }
    return c;
}

static matrix triangle(char uplo, char diag, matrix a)
{
    for (int e = 0; e < MOST * MOST; e++) {
        const int i = e % MOST, j = e / MOST;
        a.at[j][i] = i == j && diag == 'U' ? 1 : is_within(uplo, i, j) ? a.at[j][i] : 0;
    }
    return a;
}

/* Noise whose top left has one triangle of a well conditioned, positive definite matrix. */
static matrix definite(char uplo, int n)
{
    const matrix root = noise();
    matrix a = product(uplo, 'N', 'T', n, n, n, 0.2, &root, &root, 0, noise());
    for (int i = 0; i < n; i++) {
        a.at[i][i] += 1;
    }
    return a;
}

static matrix mirrored(char uplo, matrix a)
{
    for (int e = 0; e < MOST * MOST; e++) {
        const int i = e % MOST, j = e / MOST;
        a.at[j][i] = entry(&a, is_within(uplo, i, j) ? 'N' : 'T', i, j);
    }
    return a;
}

static void expect(const char *name, bool holds)
{
    passed += holds;
    if (!holds && failed++ < 10) {
        printf("%s is wrong\n", name);
    }
}

static void expect_near(const char *name, matrix a, matrix b, double tolerance)
{
    bool near = true;
    for (int e = 0; e < MOST * STRIDE; e++) {
        near &= fabs(a.at[e / STRIDE][e % STRIDE] - b.at[e / STRIDE][e % STRIDE]) < tolerance;
    }
    expect(name, near);
}

static void check_products(char uplo, char transa, char transb, int m, int n, int k)
{
    const double alpha = drand48() - 0.5, beta = draw(3) / 2.0;
    const matrix a = noise(), b = noise(), before = noise();
    const matrix wanted = product('A', transa, transb, m, n, k, alpha, &a, &b, beta, before);
    matrix c = before;
    c.at[0][0] = beta == 0 ? NAN : c.at[0][0];
    (dgemm_)(&transa, &transb, &m, &n, &k, &alpha, *a.at, &LD, *b.at, &LD, &beta, *c.at, &LD, 1, 1);
    expect_near("dgemm", c, wanted, 1e-12);

    float singles[3][MOST * STRIDE];
    for (int e = 0; e < 3 * MOST * STRIDE; e++) {
        const int which = e / (MOST * STRIDE), at = e % (MOST * STRIDE);
        singles[which][at] = (which == 0   ? &a
                              : which == 1 ? &b
                                           : &before)
                                 ->at[at / STRIDE][at % STRIDE];
    }
    (sgemm_)(&transa, &transb, &m, &n, &k, &(float){alpha}, singles[0], &LD, singles[1], &LD,
             &(float){beta}, singles[2], &LD, 1, 1);
    for (int e = 0; e < MOST * STRIDE; e++) {
        c.at[e / STRIDE][e % STRIDE] = singles[2][e];
    }
    expect_near("sgemm", c, wanted, 1e-4);

    c = before;
    (dsyrk_)(&uplo, &transa, &n, &k, &alpha, *a.at, &LD, &beta, *c.at, &LD, 1, 1);
    const char other = transa == 'N' ? 'T' : 'N';
    expect_near("dsyrk", c, product(uplo, transa, other, n, n, k, alpha, &a, &a, beta, before),
                1e-12);
}

static void check_triangles(char side, char uplo, char trans, char diag, int m, int n)
{
    const matrix a = definite(uplo, MOST), whole = triangle(uplo, diag, a), before = noise();
    matrix b = before;
    (dtrmm_)(&side, &uplo, &trans, &diag, &m, &n, &(double){2}, *a.at, &LD, *b.at, &LD, 1, 1, 1, 1);
    expect_near("dtrmm", b,
                side == 'L' ? product('A', trans, 'N', m, n, m, 2, &whole, &before, 0, before)
                            : product('A', 'N', trans, m, n, n, 2, &before, &whole, 0, before),
                1e-12);
    (dtrsm_)(&side, &uplo, &trans, &diag, &m, &n, &(double){0.5}, *a.at, &LD, *b.at, &LD, 1, 1, 1,
             1);
    expect_near("dtrsm", b, before, 1e-10);
}

static void check_cholesky(char uplo, int n, int sides)
{
    const matrix a = definite(uplo, n), whole = mirrored(uplo, a), solution = noise();
    const char first = uplo == 'U' ? 'T' : 'N', second = uplo == 'U' ? 'N' : 'T';
    matrix f = a, b = product('A', 'N', 'N', n, sides, n, 1, &whole, &solution, 0, solution);
    int info[3];
    (dpotrf_)(&uplo, &n, *f.at, &LD, &info[0], 1);
    const matrix root = triangle(uplo, 'N', f);
    expect_near("dpotrf", product(uplo, first, second, n, n, n, 1, &root, &root, 0, f), a, 1e-12);
    (dpotrs_)(&uplo, &n, &sides, *f.at, &LD, *b.at, &LD, &info[1], 1);
    expect_near("dpotrs", b, solution, 1e-10);
    (dpotri_)(&uplo, &n, *f.at, &LD, &info[2], 1);
    const matrix inverse = mirrored(uplo, f);
    const matrix unit = product('A', 'N', 'N', n, n, n, 1, &inverse, &whole, 0, f);
    expect_near("dpotri", product(uplo, 'N', 'N', n, n, n, 1, &unit, &whole, 0, f), a, 1e-10);
    expect("a status", !info[0] && !info[1] && !info[2]);

    const int bad = draw(n); /* its column is done as far as the diagonal */
    f = a;
    f.at[bad][bad] = draw(2) ? 0 : NAN;
    (dpotrf_)(&uplo, &n, *f.at, &LD, info, 1);
    bool done = info[0] == bad + 1;
    for (int i = 0; i < bad; i++) {
        done &= fabs(entry(&f, second, i, bad) - entry(&root, second, i, bad)) < 1e-12;
    }
    expect("a failed dpotrf", done);
}

/* With `tied`, all but three of the eigenvalues are the least one. */
static void check_eigenvalues(char uplo, bool tied, int n)
{
    const matrix few = noise();
    const matrix a = tied ? product(uplo, 'N', 'T', n, n, 3, 1, &few, &few, 0, noise()) : noise();
    const matrix whole = mirrored(uplo, a);
    const int last = 1 + draw(n), first = 1 + draw(last);
    double all[MOST], values[MOST], trace = 0;
    matrix work = a, vectors = {0}, scaled = {0}, unit = {0};
    int found, info[2];
    (dsyevr_)("N", "A", &uplo, &n, *work.at, &LD, 0, 0, 0, 0, 0, &found, all, 0, &LD, 0, 0, 0, 0, 0,
              &info[0], 1, 1, 1);
    work = a;
    (dsyevr_)("V", "I", &uplo, &n, *work.at, &LD, 0, 0, &first, &last, 0, &found, values,
              *vectors.at, &LD, 0, 0, 0, 0, 0, &info[1], 1, 1, 1);
    bool right = !info[0] && !info[1] && found == last - first + 1;
    for (int i = 0; i < n; i++) {
        trace += a.at[i][i] - all[i];
        right &= i == 0 || all[i - 1] <= all[i];
    }
    for (int k = 0; right && k < found; k++) {
        right = fabs(values[k] - all[first - 1 + k]) < 1e-11;
        unit.at[k][k] = 1;
        for (int i = 0; i < n; i++) {
            scaled.at[k][i] = values[k] * vectors.at[k][i];
        }
    }
    expect("dsyevr's values", right && fabs(trace) < 1e-10);
    expect_near("dsyevr's vectors",
                product('A', 'N', 'N', n, found, n, 1, &whole, &vectors, 0, scaled), scaled, 1e-10);
    expect_near("dsyevr's angles",
                product('A', 'T', 'N', found, found, n, 1, &vectors, &vectors, 0, unit), unit,
                1e-10);
}

int main(void)
{
    srand48(1);
    for (int round = 0; round < ROUNDS; round++) {
        const int most = round < ROUNDS / 3 ? 3 : MOST;
        const int m = 1 + draw(most), n = 1 + draw(most), k = draw(most);
        const char uplo = "UL"[round % 2], trans = "NT"[round / 2 % 2];
        check_products(uplo, trans, "NT"[round / 4 % 2], m, n, k);
        check_triangles("LR"[round / 4 % 2], uplo, trans, "NU"[round / 8 % 2], m, n);
        check_cholesky(uplo, n, m);
        check_eigenvalues(uplo, round / 2 % 2, n);
    }
    printf("blas: %d passed, %d failed\n", passed, failed);
    return failed > 0;
}
