/* With contrasts Z, overlaps C = Z'Z, and the precision O of the other variables X given Z, the
 * means move by E = inv(C) Z'X. Then Z and X have the joint precision inv(C) + E O E' / n, with
 * -E O / root(n) between them. */
#include "network/joint.h"

#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/moments.h"
#include "base/vector.h"
#include "observe/latent.h"

/* The products are averaged over so many draws of what is latent in the rows. */
enum { ROUNDS = 100 };
/* Intercepts need only be rough, and log odds are held within this. */
enum { SCALINGS = 20, MOST_ODDS = 200 };

/* What is left of a contrast is rounding below this share. The ridge lets one variable's categories
 * lie within another's. */
static const double NEGLIGIBLE = 1e-7, RIDGE = 1e-6;

typedef struct maker {
    prc_pool pool;
    const prc_dataset *dataset;
    const prc_rows *rows;
    prc_group state;
    prc_joint *joint;
    double *weights, *variable;
    int covariates;
    double *columns; /* those, orthonormal, and room for twice the categories */
} maker;

/* Makes the column after `count` others orthogonal to them and to the means, under the weights, and
 * returns whether anything is left. */
static bool orthonormalize(const maker *m, int count, double *columns)
{
    const prc_predictors *predictors = &m->rows->predictors;
    const int n = m->rows->count;
    double *x = columns + (size_t)count * n;
    const double before = prc_norm(n, x);
    for (int first = 0, end = 0; predictors->blocks > 0 && first < n; first = end) {
        while (end < n && predictors->block[end] == predictors->block[first]) {
            end++;
        }
        prc_center_weighted(end - first, m->weights + first, x + first);
    }
    for (int i = 0; i < n; i++) {
        x[i] = isnan(x[i]) ? 0 : x[i] * m->joint->roots[i];
    }
    for (int k = 0; k < 2 * count; k++) {
        const double *z = columns + (size_t)(k % count) * n;
        prc_vector()->axpy((size_t)n, -prc_vector()->dot((size_t)n, z, x), z, x);
    }
    const double after = prc_norm(n, x);
    for (int i = 0; i < n; i++) {
        x[i] /= after;
    }
    return after > NEGLIGIBLE * before;
}

static void find_codes(const maker *m)
{
    const prc_joint *joint = m->joint;
    const size_t n = (size_t)m->rows->count;
    double *codes = joint->codes;
    for (int a = 0; a < m->dataset->nominal_count; a++) {
        const prc_nominal *nominal = &m->dataset->nominals[a];
        for (int c = 0; c < nominal->count; c++, codes += joint->q) {
            for (int z = joint->first[a]; z < joint->first[a + 1]; z++) {
                double sum = 0, total = 0;
                for (size_t i = 0; i < n; i++) {
                    const double root =
                        nominal->of_row[m->rows->origin[i]] == c ? joint->roots[i] : 0;
                    sum += root * joint->design[z * n + i];
                    total += root * root;
                }
                codes[z] = sum / total;
            }
        }
    }
}

static void make_design(maker *m)
{
    double *work = m->columns;
    prc_joint *joint = m->joint;
    const prc_rows *rows = m->rows;
    const prc_latent *latent = &m->state.latent;
    const size_t n = (size_t)rows->count;
    for (size_t i = 0; i < n; i++) {
        joint->roots[i] = latent->roots[i] * (latent->weights ? sqrt(latent->weights[i]) : 1);
        m->weights[i] = joint->roots[i] * joint->roots[i];
    }
    int covariates = 0;
    for (int t = 0; t < rows->predictors.terms - rows->contrasts; t++) {
        memcpy(work + covariates * n, rows->predictors.basis + t * n, n * sizeof *work);
        covariates += orthonormalize(m, covariates, work);
    }
    for (int a = 0; a < m->dataset->nominal_count; a++) {
        const prc_nominal *nominal = &m->dataset->nominals[a];
        int count = covariates;
        for (int c = 0; c < nominal->count; c++) {
            for (size_t i = 0; i < n; i++) {
                const int own = nominal->of_row[rows->origin[i]];
                work[count * n + i] = own < 0 ? NAN : (double)(own == c);
            }
            prc_center(rows->count, work + count * n);
            count += orthonormalize(m, count, work);
        }
        memcpy(joint->design + joint->q * n, work + covariates * n,
               (count - covariates) * n * sizeof *work);
        joint->first[a + 1] = joint->q += count - covariates;
    }
    m->covariates = covariates;
    find_codes(m);
}

/* Writes variable j as the state has it now, with the categories' effects and no others, and then
 * its slopes. Its cells, less their residuals, show the effects that were drawn. `x` has room for a
 * regression's work too. */
static void show_variable(const maker *m, int j, double *x)
{
    const prc_rows *rows = m->rows;
    const prc_cells *cells = &m->state.latent.cells;
    const size_t n = (size_t)rows->count;
    const double *residuals = prc_group_residuals(&m->state, j), *roots = m->state.latent.roots;
    const int covariates = rows->predictors.terms - rows->contrasts;
    double *slopes = x + n;
    memcpy(x, prc_rows_column(rows, j), n * sizeof *x);
    for (size_t c = cells->first[j]; c < cells->first[j + 1]; c++) {
        x[cells->row[c]] = cells->level[c] == PRC_MISSING ? NAN : cells->value[c];
    }
    for (size_t i = 0; i < n; i++) {
        x[i] -= residuals[i] / roots[i];
    }
    prc_rows_regress(rows, x, slopes);
    for (size_t i = 0; i < n; i++) {
        x[i] = residuals[i] / roots[i];
    }
    for (int t = covariates; t < rows->predictors.terms; t++) {
        prc_vector()->axpy(n, slopes[t], rows->predictors.basis + t * n, x);
    }
}

static void add_variable(const maker *m, int j, double share, double *x)
{
    const prc_rows *rows = m->rows;
    const size_t n = (size_t)rows->count, p = (size_t)rows->p;
    const double *slopes = x + n + rows->predictors.terms - rows->contrasts;
    show_variable(m, j, x);
    for (int t = 0; t < rows->contrasts; t++) {
        m->joint->slopes[t * p + j] += share * slopes[t];
    }
    for (size_t i = 0; i < n; i++) {
        x[i] *= m->joint->roots[i];
    }
    for (int z = 0; z < m->joint->q; z++) {
        m->joint->products[z * p + j] += share * prc_vector()->dot(n, m->joint->design + z * n, x);
    }
}

static precisio_status average_products(prc_context *context, maker *m, const double *precision,
                                        prc_random *random)
{
    precisio_status status;
    const int p = m->state.p, rounds = prc_group_has_latent(&m->state) ? ROUNDS : 1;
    prc_sparse_matrix k;
    prc_sparse_matrix_new(&m->pool, p, prc_square(p), &k);
    double *work = PRC_NEW(&m->pool, double, prc_latent_work_size(&m->state));
    PRC_TRY(PRC_CHECK(context, &m->pool));
    prc_sparse_matrix_load(&k, &(prc_layout){.p = p}, precision);
    m->state.scatter = NULL;
    for (int round = 0; round < rounds; round++) {
        if (rounds > 1) {
            prc_latent_draw(
                &(prc_observation){&m->state, &k, random, work, false, m->state.hidden.held > 0});
        }
        for (int j = 0; j < p; j++) {
            add_variable(m, j, 1.0 / rounds, m->variable);
        }
        PRC_TRY(prc_progress(context, 0));
    }
done:
    return status;
}

/* Leaves O: without the nominal variables, and blind to the rows' totals. `pull` holds p. */
static void restrict_precision(const maker *m, double *precision, double *pull)
{
    const size_t p = (size_t)m->state.p;
    for (int a = 0; a < m->dataset->nominal_count; a++) {
        const size_t own = (size_t)m->dataset->nominals[a].variable;
        for (size_t j = 0; j < p; j++) {
            precision[own * p + j] = precision[j * p + own] = 0;
        }
    }
    for (int t = 0; t < m->rows->totals.count; t++) {
        const double *direction = m->rows->totals.directions + t * p;
        for (size_t j = 0; j < p; j++) {
            pull[j] = prc_vector()->dot(p, precision + j * p, direction);
        }
        const double stiffness = prc_vector()->dot(p, pull, direction);
        for (size_t j = 0; stiffness > 0 && j < p; j++) {
            prc_vector()->axpy(p, -pull[j] / stiffness, pull, precision + j * p);
        }
    }
}

/* Multiplies the rows of `matrix` by the inverse root of each variable's own block of the
 * contrasts' precision. If it is that precision, so are its columns. */
static void whiten(const maker *m, int width, double *matrix, double *root)
{
    const prc_joint *joint = m->joint;
    const int q = joint->q;
    const double one = 1;
    for (int a = 0; a < m->dataset->nominal_count; a++) {
        const int first = joint->first[a], d = joint->first[a + 1] - first;
        if (d == 0) {
            continue;
        }
        for (int z = 0; z < d; z++) {
            memcpy(root + z * d, joint->among + (size_t)(first + z) * q + first, d * sizeof *root);
        }
        prc_matrix_cholesky(d, root, NULL);
        dtrsm_("R", "U", "N", "N", &width, &d, &one, root, &d, matrix + (size_t)first * width,
               &width, 1, 1, 1, 1);
        if (matrix == joint->among) {
            dtrsm_("L", "U", "T", "N", &d, &q, &one, root, &d, matrix + first, &q, 1, 1, 1, 1);
        }
    }
}

static void invert_among(const prc_joint *joint)
{
    for (size_t z = 0; z < (size_t)joint->q; z++) {
        joint->among[z * joint->q + z] += RIDGE;
    }
    prc_matrix_invert(joint->q, joint->among, joint->among, NULL);
}

/* Replaces a variable's k columns of log odds by its categories' probabilities, with the intercepts
 * that give each category its own number of rows. The odds are shrunk, since p effects from a few
 * rows would only pick those rows out again. `excess` holds k. */
static void find_chances(const maker *m, const prc_nominal *nominal, double *odds, double *excess)
{
    const size_t n = (size_t)m->rows->count, k = (size_t)nominal->count;
    double *sizes = memset(excess + k, 0, k * sizeof *excess);
    for (size_t i = 0; i < n; i++) {
        const int own = nominal->of_row[m->rows->origin[i]];
        sizes[own < 0 ? 0 : own] += own >= 0;
    }
    for (size_t e = 0; e < k * n; e++) {
        const double trust = sizes[e / n] / (sizes[e / n] + m->rows->p);
        odds[e] = trust > 0 ? exp(fmax(fmin(trust * odds[e], MOST_ODDS), -MOST_ODDS)) : 0;
    }
    for (int round = 0; round < SCALINGS; round++) {
        for (size_t c = 0; c < k; c++) {
            double sum = 0;
            for (size_t i = 0; i < n; i++) {
                sum += odds[c * n + i];
            }
            excess[c] = sum > 0 ? sizes[c] / sum : 0;
        }
        for (size_t i = 0; i < n; i++) {
            double total = 0;
            for (size_t c = 0; c < k; c++) {
                total += odds[c * n + i] *= excess[c];
            }
            for (size_t c = 0; total > 0 && c < k; c++) {
                odds[c * n + i] /= total;
            }
        }
    }
}

/* The other variables tell of the categories through the scores X O E', but not linearly. So two
 * nominal variables are also given the probabilities that those scores imply. `pulls` is E O. */
static precisio_status find_among(prc_context *context, maker *m, const double *pulls)
{
    const prc_joint *joint = m->joint;
    const int rows = m->rows->count, q = joint->q, categories = (int)joint->categories;
    const size_t n = (size_t)rows, p = (size_t)m->rows->p;
    const double zero = 0, one = 1, minus = -1;
    double *given = PRC_NEW(&m->pool, double, (q + joint->categories) * n), *odds = given + q * n;
    double *work = PRC_NEW(&m->pool, double, (q + joint->categories) * (q + 2));
    if (m->pool.failed) {
        return PRC_NO_MEMORY(context);
    }
    for (size_t j = 0; j < p; j++) {
        show_variable(m, (int)j, m->variable);
        for (int z = 0; z < q; z++) {
            prc_vector()->axpy(n, pulls[z * p + j], m->variable, given + z * n);
        }
    }
    dgemm_("N", "N", &rows, &categories, &q, &one, given, &rows, joint->codes, &q, &zero, odds,
           &rows, 1, 1);
    for (int a = 0; a < m->dataset->nominal_count; odds += m->dataset->nominals[a++].count * n) {
        find_chances(m, &m->dataset->nominals[a], odds, work);
    }
    int count = m->covariates;
    for (const double *x = given; x < odds; x += n) {
        memcpy(m->columns + count * n, x, n * sizeof *x);
        count += orthonormalize(m, count, m->columns);
    }
    count -= m->covariates;
    dgemm_("T", "N", &q, &count, &rows, &one, joint->design, &rows, m->columns + m->covariates * n,
           &rows, &zero, work, &q, 1, 1);
    memcpy(joint->among, joint->overlaps, prc_square(q) * sizeof(double));
    dgemm_("N", "T", &q, &q, &count, &minus, work, &q, work, &q, &one, joint->among, &q, 1, 1);
    invert_among(joint);
    whiten(m, q, joint->among, work);
    m->joint->spent = count;
    return PRECISIO_OK;
}

/* Chance alone adds p / n to the contrasts' precision, which would shrink all their edges. `means`
 * ends as E O. */
static void find_partials(const maker *m, const double *precision, double *means)
{
    const prc_joint *joint = m->joint;
    const int q = joint->q, p = m->state.p;
    const double n = m->state.freedom, zero = 0, one = 1, per_row = 1 / n;
    prc_matrix_gram(q, m->rows->count, joint->design, joint->overlaps);
    memcpy(joint->among, joint->overlaps, prc_square(q) * sizeof(double));
    invert_among(joint);
    dgemm_("N", "N", &p, &q, &q, &one, joint->products, &p, joint->among, &q, &zero, means, &p, 1,
           1);
    dgemm_("N", "N", &p, &q, &p, &one, precision, &p, means, &p, &zero, joint->effects, &p, 1, 1);
    dgemm_("T", "N", &q, &q, &p, &per_row, means, &p, joint->effects, &p, &one, joint->among, &q, 1,
           1);
    for (size_t e = 0; e < (size_t)q * p; e++) {
        const double own = precision[e % p * (p + 1)];
        means[e] = joint->effects[e];
        joint->effects[e] *= own > 0 ? 1 / sqrt(own) : 0;
        joint->partials[e] =
            joint->effects[e] * sqrt((1 + (p - m->dataset->nominal_count) / n) / n);
    }
}

precisio_status prc_joint_make(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                               int group, const prc_posterior *posterior, prc_random *random,
                               prc_joint *joint)
{
    precisio_status status;
    maker m = {.dataset = dataset,
               .rows = &dataset->rows[group],
               .state = dataset->groups[group],
               .joint = joint};
    const size_t n = (size_t)m.rows->count, p = (size_t)dataset->p;
    size_t q = 0;
    for (int a = 0; a < dataset->nominal_count; a++) {
        q += (size_t)dataset->nominals[a].count;
    }
    if (prc_group_has_latent(&m.state)) {
        prc_group_copy(&m.pool, *posterior->data, &m.state);
    }
    *joint = (prc_joint){.categories = q,
                         .codes = PRC_NEW(pool, double, q *q),
                         .first = PRC_NEW(pool, int, dataset->nominal_count + 1),
                         .design = PRC_NEW(pool, double, q *n),
                         .roots = PRC_NEW(pool, double, n),
                         .products = PRC_NEW(pool, double, q *p),
                         .overlaps = PRC_NEW(pool, double, q *q),
                         .effects = PRC_NEW(pool, double, q *p),
                         .partials = PRC_NEW(pool, double, q *p),
                         .among = PRC_NEW(pool, double, q *q),
                         .slopes = PRC_NEW(pool, double, m.rows->contrasts *p)};
    m.weights = PRC_NEW(&m.pool, double, n);
    m.variable = PRC_NEW(&m.pool, double, n + prc_rows_work_size(m.rows));
    m.columns = PRC_NEW(&m.pool, double, (m.rows->predictors.terms + 2 * q) * n);
    double *work = PRC_NEW(&m.pool, double, q *(p + q));
    double *precision = prc_pool_copy(&m.pool, posterior->precision, p * p, sizeof(double));
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(PRC_CHECK(context, &m.pool));
    make_design(&m);
    PRC_TRY(average_products(context, &m, precision, random));
    if (joint->q > 0) {
        restrict_precision(&m, precision, work);
        find_partials(&m, precision, work);
        whiten(&m, (int)p, joint->partials, work + q * p);
    }
    if (joint->q > 0 && dataset->nominal_count > 1) {
        status = find_among(context, &m, work);
    }
done:
    prc_pool_free(&m.pool);
    return status;
}
