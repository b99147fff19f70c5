/* The routines of base/blas.h over Eigen, since OpenBLAS and LAPACK do not build for WebAssembly.
 * Each name stands in brackets, which keeps that header's macros off it. */
#include <Eigen/Core>
#include <Eigen/Eigenvalues>

extern "C" {
#include "base/blas.h"
}

namespace
{

using Eigen::Index, Eigen::Lower, Eigen::MatrixXd, Eigen::Upper;
template <typename Matrix> using View = Eigen::Map<Matrix, 0, Eigen::OuterStride<>>;
using Block = Eigen::Ref<MatrixXd>;

/* The side of a matrix at which halving it no longer pays. */
constexpr Index SMALL = 24;

template <typename T> auto view(T *numbers, int rows, int columns, int stride)
{
    using Plain = Eigen::MatrixX<std::remove_const_t<T>>;
    using Matrix = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;
    return View<Matrix>(numbers, rows, columns, Eigen::OuterStride<>(stride));
}

/* Calls `use` with the matrix, or its transpose, that has these rows and columns. */
template <typename T, typename Use>
void with_operand(char trans, const T *numbers, int rows, int columns, int stride, Use use)
{
    if (trans == 'N') {
        use(view(numbers, rows, columns, stride));
    } else {
        use(view(numbers, columns, rows, stride).transpose());
    }
}

/* A factor of 0 clears even what is not a number. */
template <typename Target, typename T> void scale(Target &&target, T factor)
{
    if (factor == 0) {
        target.setZero();
    } else if (factor != 1) {
        target *= factor;
    }
}

template <typename T>
void multiply(char transa, char transb, int m, int n, int k, T alpha, const T *a, int lda,
              const T *b, int ldb, T beta, T *c, int ldc)
{
    auto product = view(c, m, n, ldc);
    scale(product, beta);
    with_operand(transa, a, m, k, lda, [&](const auto &left) {
        with_operand(transb, b, k, n, ldb,
                     [&](const auto &right) { product.noalias() += alpha * left * right; });
    });
}

/* Calls `use` with a triangular operand. A copy serves every case with two instances of `use`. */
template <typename Use>
void with_triangle(char uplo, char trans, char diag, const double *a, int n, int lda, Use use)
{
    MatrixXd copy;
    with_operand(trans, a, n, n, lda, [&](const auto &whole) { copy = whole; });
    if (diag == 'U') {
        copy.diagonal().setOnes();
    }
    if ((uplo == 'U') == (trans == 'N')) {
        use(copy.triangularView<Upper>());
    } else {
        use(copy.triangularView<Lower>());
    }
}

/* Runs a routine for upper triangles on either triangle, and returns what it does. */
template <typename Routine> int on_upper(char uplo, Block matrix, Routine routine)
{
    if (uplo == 'U') {
        return routine(matrix);
    }
    MatrixXd turned = matrix.transpose();
    const int info = routine(turned);
    matrix = turned.transpose();
    return info;
}

struct Halves {
    Block first, across, second;
    explicit Halves(Block whole, Index half)
        : first(whole.topLeftCorner(half, half)),
          across(whole.topRightCorner(half, whole.rows() - half)),
          second(whole.bottomRightCorner(whole.rows() - half, whole.rows() - half))
    {
    }
    explicit Halves(Block whole) : Halves(whole, whole.rows() / 8 * 4)
    {
    }
};

/* A = U'U. As in LAPACK, a failure gives its column from 1, and leaves the columns up to it done.
 */
int factor(Block a)
{
    if (a.rows() > SMALL) {
        Halves h(a);
        if (const int failed = factor(h.first)) {
            return failed;
        }
        h.first.transpose().triangularView<Lower>().solveInPlace(h.across);
        h.second.selfadjointView<Upper>().rankUpdate(h.across.transpose(), -1);
        const int failed = factor(h.second);
        return failed ? failed + (int)h.first.rows() : 0;
    }
    for (Index i = 0; i < a.rows(); i++) {
        const auto above = a.col(i).head(i);
        const double pivot = a(i, i) - above.squaredNorm();
        if (!(pivot > 0)) {
            return (int)i + 1;
        }
        a(i, i) = std::sqrt(pivot);
        for (Index j = i + 1; j < a.rows(); j++) {
            a(i, j) = (a(i, j) - above.dot(a.col(j).head(i))) / a(i, i);
        }
    }
    return 0;
}

/* U becomes its inverse. */
void invert_triangle(Block u)
{
    if (u.rows() > SMALL) {
        Halves h(u);
        h.across = -h.across;
        h.first.triangularView<Upper>().solveInPlace(h.across);
        h.second.triangularView<Upper>().solveInPlace<Eigen::OnTheRight>(h.across);
        invert_triangle(h.first);
        invert_triangle(h.second);
        return;
    }
    for (Index j = 0; j < u.rows(); j++) {
        u(j, j) = 1 / u(j, j);
        for (Index k = 0; k < j; k++) {
            const double weight = -u(k, j) * u(j, j);
            u(k, j) = 0;
            u.col(j).head(k + 1) += weight * u.col(k).head(k + 1);
        }
    }
}

/* U becomes the upper triangle of UU'. */
void square_triangle(Block u)
{
    if (u.rows() > SMALL) {
        Halves h(u);
        square_triangle(h.first);
        h.first.selfadjointView<Upper>().rankUpdate(h.across);
        h.across = h.across * h.second.transpose().triangularView<Lower>();
        square_triangle(h.second);
        return;
    }
    for (Index j = 0; j < u.rows(); j++) {
        u.col(j).head(j + 1) *= double{u(j, j)};
        for (Index k = j + 1; k < u.rows(); k++) {
            u.col(j).head(j + 1) += u(j, k) * u.col(k).head(j + 1);
        }
    }
}

int invert_factored(Block u)
{
    for (Index j = 0; j < u.rows(); j++) {
        if (u(j, j) == 0) {
            return (int)j + 1;
        }
    }
    invert_triangle(u);
    square_triangle(u);
    return 0;
}

} // namespace

void(dgemm_)(const char *transa, const char *transb, const int *m, const int *n, const int *k,
             const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
             const double *beta, double *c, const int *ldc, size_t, size_t)
{
    multiply(*transa, *transb, *m, *n, *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);
}

void(sgemm_)(const char *transa, const char *transb, const int *m, const int *n, const int *k,
             const float *alpha, const float *a, const int *lda, const float *b, const int *ldb,
             const float *beta, float *c, const int *ldc, size_t, size_t)
{
    multiply(*transa, *transb, *m, *n, *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);
}

void(dsyrk_)(const char *uplo, const char *trans, const int *n, const int *k, const double *alpha,
             const double *a, const int *lda, const double *beta, double *c, const int *ldc, size_t,
             size_t)
{
    on_upper(*uplo, view(c, *n, *n, *ldc), [&](Block square) {
        scale(square.triangularView<Upper>(), *beta);
        with_operand(*trans, a, *n, *k, *lda, [&](const auto &rows) {
            square.selfadjointView<Upper>().rankUpdate(rows, *alpha);
        });
        return 0;
    });
}

void(dtrmm_)(const char *side, const char *uplo, const char *trans, const char *diag, const int *m,
             const int *n, const double *alpha, const double *a, const int *lda, double *b,
             const int *ldb, size_t, size_t, size_t, size_t)
{
    auto other = view(b, *m, *n, *ldb);
    scale(other, *alpha);
    with_triangle(*uplo, *trans, *diag, a, *side == 'L' ? *m : *n, *lda, [&](const auto &triangle) {
        if (*side == 'L') {
            other = triangle * other;
        } else {
            other = other * triangle;
        }
    });
}

void(dtrsm_)(const char *side, const char *uplo, const char *trans, const char *diag, const int *m,
             const int *n, const double *alpha, const double *a, const int *lda, double *b,
             const int *ldb, size_t, size_t, size_t, size_t)
{
    auto other = view(b, *m, *n, *ldb);
    scale(other, *alpha);
    with_triangle(*uplo, *trans, *diag, a, *side == 'L' ? *m : *n, *lda, [&](const auto &triangle) {
        if (*side == 'L') {
            triangle.solveInPlace(other);
        } else {
            triangle.template solveInPlace<Eigen::OnTheRight>(other);
        }
    });
}

void(dpotrf_)(const char *uplo, const int *n, double *a, const int *lda, int *info, size_t)
{
    *info = on_upper(*uplo, view(a, *n, *n, *lda), factor);
}

void(dpotri_)(const char *uplo, const int *n, double *a, const int *lda, int *info, size_t)
{
    *info = on_upper(*uplo, view(a, *n, *n, *lda), invert_factored);
}

void(dpotrs_)(const char *uplo, const int *n, const int *nrhs, const double *a, const int *lda,
              double *b, const int *ldb, int *info, size_t)
{
    const double one = 1;
    for (const bool first : {true, false}) {
        (dtrsm_)("L", uplo, first == (*uplo == 'U') ? "T" : "N", "N", n, nrhs, &one, a, lda, b, ldb,
                 1, 1, 1, 1);
    }
    *info = 0;
}

/* It takes the ranges "A" and "I". */
void(dsyevr_)(const char *job, const char *range, const char *uplo, const int *n, double *a,
              const int *lda, const double *, const double *, const int *il, const int *iu,
              const double *, int *found, double *values, double *vectors, const int *ldz, int *,
              double *, const int *, int *, const int *, int *info, size_t, size_t, size_t)
{
    const int first = *range == 'I' ? *il - 1 : 0;
    *found = *range == 'I' ? *iu - first : *n;
    MatrixXd lower = view(a, *n, *n, *lda);
    if (*uplo == 'U') {
        lower.transposeInPlace();
    }
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(
        lower, *job == 'V' ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
    *info = *range == 'V' ? -2 : solver.info() != Eigen::Success;
    view(values, *found, 1, *found) = solver.eigenvalues().segment(first, *found);
    if (*job == 'V') {
        view(vectors, *n, *found, *ldz) = solver.eigenvectors().middleCols(first, *found);
    }
}
