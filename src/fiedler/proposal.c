/* The updates work on K, in the coordinates of column.h, where the likelihood is normal in beta and
 * strong dependence does not slow the chain. A density in R and tau gains prod tau_j^-p there. */
#include "fiedler/proposal.h"

#include <math.h>

#include "base/vector.h"
#include "fiedler/slice.h"

#define OVER_RELAXATION (-0.5)
/* An entry moves K_jj by about one part in this many, at most, where it is taken to be normal. */
#define NEARLY_NORMAL 10.0

/* The open column. Its log density is
 *     n/2 log gamma - S_jj t^2 / 2 - S_j'beta - p log t - eta t - lasso / t,
 * where t^2 = K_jj = gamma + quadratic. */
typedef struct open_column {
    const prc_proposal *proposal;
    int p, j;
    const double *scatter; /* row j */
    double gamma, quadratic;
    double lasso; /* sum rates_i |beta_i| */
} open_column;

/* One coordinate of it, with what the others contribute. */
typedef struct coordinate {
    const open_column *open;
    double centre, curvature, least; /* of K_jj as a parabola in an entry */
    double slope, rate, lasso;
} coordinate;

static inline double algebraic_terms(const open_column *open, double diagonal, double lasso)
{
    return -0.5 * open->scatter[open->j] * diagonal -
           (open->proposal->eta * diagonal + lasso) / sqrt(diagonal);
}

static inline double diagonal_terms(const open_column *open, double diagonal, double lasso)
{
    return algebraic_terms(open, diagonal, lasso) - 0.5 * open->p * log(diagonal);
}

static inline double entry_density(const void *user, double x)
{
    const coordinate *c = user;
    double diagonal = c->least + c->curvature * (x - c->centre) * (x - c->centre);
    return diagonal_terms(c->open, diagonal, c->lasso + c->rate * fabs(x)) - c->slope * x;
}

static double log_gamma_density(const void *user, double x)
{
    const coordinate *c = user;
    const open_column *open = c->open;
    return (open->proposal->data->n / 2 + 1) * x +
           diagonal_terms(open, exp(x) + open->quadratic, open->lasso);
}

/* Of log tau_j with R held, which leaves the penalty as it is. */
static double log_scale_density(const void *user, double x)
{
    const coordinate *c = user;
    const open_column *open = c->open;
    double scale = exp(x);
    return (open->proposal->data->n + 1) * x -
           scale * (0.5 * open->scatter[open->j] * scale + c->slope);
}

/* Of the logarithm of a factor on beta, with gamma held. */
static double log_stretch_density(const void *user, double x)
{
    const coordinate *c = user;
    const open_column *open = c->open;
    const double factor = exp(x);
    return (open->p - 1) * x - c->slope * factor +
           diagonal_terms(open, open->gamma + factor * factor * open->quadratic,
                          factor * open->lasso);
}

/* A Metropolis step, given the log of the proposal's density at x over that at `next`. */
static inline double accept(const coordinate *c, double x, double next, double log_ratio)
{
    const open_column *open = c->open;
    double before = open->gamma + open->quadratic;
    double after = c->least + c->curvature * (next - c->centre) * (next - c->centre);
    double gain = log_ratio - c->slope * (next - x) - 0.5 * open->p * log(after / before) +
                  algebraic_terms(open, after, c->lasso + c->rate * fabs(next)) -
                  algebraic_terms(open, before, open->lasso);
    return gain > -prc_random_exponential(open->proposal->random) ? next : x;
}

/* To first order in K_jj, an entry's conditional is a normal density times a Laplace one. Where one
 * of the two dominates it makes a proposal that is seldom refused, at a third of a slice's cost. */
static inline double draw_entry(const coordinate *c, double x)
{
    const open_column *open = c->open;
    prc_random *random = open->proposal->random;
    double inverse = 1 / sqrt(c->least), rate = c->rate * inverse;
    double stiffness = open->scatter[open->j] +
                       inverse * (open->proposal->eta + inverse * (open->p - inverse * c->lasso));
    double precision = c->curvature * stiffness, pull = precision * c->centre - c->slope;
    if (stiffness * c->least > NEARLY_NORMAL && rate * rate < precision) {
        double mean = copysign((fabs(pull) > rate ? fabs(pull) - rate : 0), pull) / precision;
        double next =
            mean + OVER_RELAXATION * (x - mean) +
            sqrt((1 - OVER_RELAXATION * OVER_RELAXATION) / precision) * prc_random_normal(random);
        return accept(c, x, next, 0.5 * precision * (next - x) * (next + x - 2 * mean));
    }
    double spare = rate - fabs(pull);
    if (stiffness * c->least > NEARLY_NORMAL && spare > 0 && spare * spare > 4 * precision) {
        bool upwards = 2 * rate * prc_random_uniform(random) < rate + pull;
        double next = prc_random_exponential(random) / (upwards ? rate - pull : -rate - pull);
        return accept(c, x, next, rate * (fabs(next) - fabs(x)) - pull * (next - x));
    }
    double bound = c->curvature * (open->scatter[open->j] + open->p / c->least) + rate * rate / 4;
    return prc_slice(random, entry_density, c, x, 1 / sqrt(bound));
}

static void update_entry(open_column *open, int i)
{
    const prc_proposal *proposal = open->proposal;
    prc_column *column = proposal->column;
    double x = column->beta[i], curvature = column->diagonal[i], offset = column->z[i] / curvature;
    double others = open->quadratic - column->z[i] * offset;
    others = others > 0 ? others : 0;
    coordinate c = {.open = open,
                    .centre = x - offset,
                    .curvature = curvature,
                    .least = open->gamma + others,
                    .slope = open->scatter[i],
                    .rate = proposal->rates[i],
                    .lasso = open->lasso - proposal->rates[i] * fabs(x)};
    double next = draw_entry(&c, x);
    if (next == x) {
        return;
    }
    prc_column_move(column, i, next - x);
    open->quadratic = others + curvature * (next - c.centre) * (next - c.centre);
    open->lasso = c.lasso + c.rate * fabs(next);
}

static void update_gamma(open_column *open)
{
    const prc_proposal *proposal = open->proposal;
    open->gamma = exp(prc_slice(proposal->random, log_gamma_density, &(coordinate){.open = open},
                                log(open->gamma), 1 / sqrt(proposal->data->n / 2 + 1)));
}

static void multiply(open_column *open, double factor)
{
    prc_column *column = open->proposal->column;
    for (int i = 0; i < open->p; i++) {
        column->beta[i] *= factor;
        column->z[i] *= factor;
    }
    open->quadratic *= factor * factor;
    open->lasso *= factor;
}

/* Where many variables nearly add up to a constant, beta is least certain along itself, and single
 * entries cross that direction slowly. */
static void update_stretch(open_column *open)
{
    const prc_proposal *proposal = open->proposal;
    const coordinate c = {
        .open = open, .slope = prc_vector()->dot(open->p, open->scatter, proposal->column->beta)};
    multiply(open, exp(prc_slice(proposal->random, log_stretch_density, &c, 0, 1 / sqrt(open->p))));
}

static void update_scale(open_column *open)
{
    const prc_proposal *proposal = open->proposal;
    prc_column *column = proposal->column;
    double scale = sqrt(open->gamma + open->quadratic);
    coordinate c = {.open = open, .slope = proposal->eta};
    for (int i = 0; i < open->p; i++) {
        c.slope += open->scatter[i] * column->beta[i] / scale;
    }
    double factor = exp(prc_slice(proposal->random, log_scale_density, &c, log(scale),
                                  1 / sqrt(2 * proposal->data->n + 1))) /
                    scale;
    multiply(open, factor);
    open->gamma *= factor * factor;
}

void prc_propose_definite(const prc_proposal *proposal, int j, int length)
{
    prc_column *column = proposal->column;
    int p = proposal->data->p;
    prc_column_open(column, proposal->precision, j);
    open_column open = {.proposal = proposal,
                        .p = p,
                        .j = j,
                        .scatter = proposal->data->scatter + j * p,
                        .gamma = column->gamma,
                        .quadratic = fmax(prc_column_quadratic(column), 0)};
    for (int i = 0; i < p; i++) {
        proposal->rates[i] = proposal->weights[j * p + i] / sqrt(proposal->precision[i * p + i]);
        open.lasso += proposal->rates[i] * fabs(column->beta[i]);
    }
    /* A sequence of reversible steps is reversible if its reverse is as likely. */
    bool forwards = prc_random_uniform(proposal->random) < 0.5;
    int first = prc_random_index(proposal->random, p);
    if (forwards) {
        update_scale(&open);
        update_stretch(&open);
    }
    for (int step = 0; step < length; step++) {
        int i = first + (forwards ? step : length - 1 - step);
        i -= i < p ? 0 : p;
        if (i == j) {
            update_gamma(&open);
        } else {
            update_entry(&open, i);
        }
    }
    if (!forwards) {
        update_stretch(&open);
        update_scale(&open);
    }
    prc_column_close(column, proposal->precision, open.gamma);
}

/* From the density exp(-rate |x|) on [-1, 1]. */
static double truncated_laplace(prc_random *random, double rate)
{
    double u = 2 * prc_random_uniform(random) - 1;
    return rate < 1e-9 ? u : copysign(-log1p(fabs(u) * expm1(-rate)) / rate, u);
}

void prc_propose_cube(const prc_proposal *proposal, int j, int length)
{
    int p = proposal->data->p, first = prc_random_index(proposal->random, p);
    double *precision = proposal->precision, *row = precision + j * p;
    double scale = prc_random_exponential(proposal->random) / proposal->eta;
    double factor = scale / sqrt(row[j]);
    for (int i = 0; i < p; i++) {
        if ((i - first + p) % p < length && i != j) {
            row[i] = scale * sqrt(precision[i * p + i]) *
                     truncated_laplace(proposal->random, proposal->weights[j * p + i]);
        } else {
            row[i] *= factor;
        }
        precision[i * p + j] = row[i];
    }
    row[j] = scale * scale;
}
