#include "analysis/verbs/solve_arguments.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/matrix.h"
#include "base/phrase.h"
#include "table/square.h"

/* Products of two variances, and of their inverses, must stay inside the range of a double. */
static const double LARGEST_VARIANCE = 1e100;

/* Printed matrices are rounded, and each triangle may be rounded on its own. */
static const double ASYMMETRY = 1e-4;

typedef enum role { COVARIANCE, WEIGHT, PATTERN } role;

typedef struct reader {
    prc_context *context;
    prc_pool *pool;
    const prc_settings *settings;
    int p;              /* 0 until the first matrix is read */
    const char **names; /* NULL until a matrix has them */
    const char *named_by;
} reader;

typedef struct matrix {
    const char *title; /* for messages */
    int p;
    const double *numbers;
    const char **names;
} matrix;

static bool is_list(const precisio_value *value)
{
    return value->kind == PRECISIO_LIST || value->kind == PRECISIO_RECORD;
}

static size_t count_items(const precisio_value *value)
{
    return is_list(value) ? value->count : 1;
}

static const char *variable(const reader *r, int j)
{
    return r->names ? prc_phrase_quote(r->pool, r->names[j]) : prc_phrase(r->pool, "%d", j + 1);
}

static precisio_status view_table(reader *r, const precisio_value *value, matrix *m)
{
    prc_sheet sheet = {.context = r->context, .pool = r->pool, .options = &r->settings->table};
    prc_grid grid;
    precisio_status status = prc_sheet_open(&sheet, value);
    status = status == PRECISIO_OK ? prc_grid_read(&sheet, &grid) : status;
    if (status == PRECISIO_OK) {
        *m = (matrix){m->title, grid.p, grid.numbers, grid.names};
    } else {
        const precisio_error cause = *r->context->error;
        prc_explain(r->context, "%s: %s", m->title, cause.message);
    }
    return status;
}

static precisio_status view(reader *r, const precisio_value *value, matrix *m)
{
    if (value->kind == PRECISIO_TABLE) {
        return view_table(r, value, m);
    }
    if (!value->numbers || value->rank != 2) {
        return PRC_REFUSE(r->context, "%s must be a square matrix of numbers", m->title);
    }
    if (value->shape[0] != value->shape[1]) {
        return PRC_REFUSE(r->context, "%s must be square, not %zu rows by %zu columns", m->title,
                          value->shape[0], value->shape[1]);
    }
    if (value->shape[0] == 0 || value->shape[0] > PRECISIO_MAX_VARIABLES) {
        return PRC_REFUSE(r->context, "%s has %zu variables, and the limits are 1 and %d", m->title,
                          value->shape[0], PRECISIO_MAX_VARIABLES);
    }
    *m = (matrix){m->title, (int)value->shape[0], value->numbers,
                  value->labels ? (const char **)value->labels->texts : NULL};
    for (int j = 0; m->names && j < m->p; j++) {
        m->names = m->names[j] && *m->names[j] ? m->names : NULL;
    }
    return PRECISIO_OK;
}

/* Whether the names only count the columns, as those that R and pandas make up do. */
static bool are_counters(const matrix *m, const char *prefix, int first)
{
    for (int j = 0; j < m->p; j++) {
        char name[16];
        snprintf(name, sizeof name, "%s%d", prefix, first + j);
        if (strcmp(name, m->names[j]) != 0) {
            return false;
        }
    }
    return true;
}

static precisio_status check_distinct(reader *r)
{
    const prc_lookup sorted = prc_lookup_make(r->pool, r->names, r->p);
    for (int k = 1; !r->pool->failed && k < sorted.count; k++) {
        if (strcmp(sorted.entries[k].text, sorted.entries[k - 1].text) == 0) {
            return PRC_REFUSE(r->context, "%s has two variables named %s: rename one", r->named_by,
                              variable(r, sorted.entries[k].index));
        }
    }
    return PRC_CHECK(r->context, r->pool);
}

/* Every matrix must have the size of the first, and the same names if it has any. */
static precisio_status match(reader *r, const matrix *m)
{
    if (r->p > 0 && m->p != r->p) {
        return PRC_REFUSE(r->context, "%s has %d variables, but the first covariance matrix has %d",
                          m->title, m->p, r->p);
    }
    r->p = m->p;
    if (!m->names || are_counters(m, "V", 1) || are_counters(m, "", 0)) {
        return PRECISIO_OK;
    }
    if (!r->names) {
        r->names = m->names;
        r->named_by = m->title;
        return check_distinct(r);
    }
    for (int j = 0; j < r->p; j++) {
        if (strcmp(r->names[j], m->names[j]) != 0) {
            return PRC_REFUSE(r->context,
                              "variable %d is %s in %s but %s in %s: give all matrices the same "
                              "variables in the same order",
                              j + 1, prc_phrase_quote(r->pool, m->names[j]), m->title,
                              variable(r, j), r->named_by);
        }
    }
    return PRECISIO_OK;
}

/* What is wrong with a cell on its own, or NULL. */
static const char *find_fault(role kind, bool diagonal, double x)
{
    if (kind != COVARIANCE) {
        return isnan(x)                  ? "fill in a number"
               : kind == WEIGHT && x < 0 ? "a weight cannot be negative"
                                         : NULL;
    }
    return !isfinite(x)        ? "fill in a finite number"
           : diagonal && x < 0 ? "a variance cannot be negative"
           : fabs(x) > LARGEST_VARIANCE || (diagonal && x > 0 && x < 1 / LARGEST_VARIANCE)
               ? "change the units, so that variances lie between 1e-100 and 1e100"
               : NULL;
}

static bool is_mirrored(role kind, const matrix *m, int i, int j)
{
    const double *x = m->numbers, a = x[i * m->p + j], b = x[j * m->p + i];
    return a == b ||
           (kind == PATTERN  ? a != 0 && b != 0
            : kind == WEIGHT ? fabs(a - b) <= ASYMMETRY * fmin(a, b)
                             : fabs(a - b) <= ASYMMETRY * sqrt(x[i * m->p + i] * x[j * m->p + j]));
}

/* Checks the cells, and copies them with the two triangles made equal. */
static precisio_status copy_cells(reader *r, role kind, const matrix *m, double *out)
{
    const int p = m->p;
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < p; j++) {
            const char *fault = find_fault(kind, i == j, m->numbers[i * p + j]);
            if (fault) {
                return PRC_REFUSE(r->context, "%s has %g in row %s, column %s: %s", m->title,
                                  m->numbers[i * p + j], variable(r, i), variable(r, j), fault);
            }
        }
    }
    for (int i = 0; i < p; i++) {
        for (int j = 0; j <= i; j++) {
            const double a = m->numbers[i * p + j], b = m->numbers[j * p + i];
            if (!is_mirrored(kind, m, i, j)) {
                return PRC_REFUSE(r->context,
                                  "%s must be symmetric, but has %g and %g for variables %s and %s",
                                  m->title, b, a, variable(r, j), variable(r, i));
            }
            out[i * p + j] = a == b || kind == PATTERN ? a : a / 2 + b / 2;
        }
    }
    prc_matrix_mirror(p, out);
    return PRECISIO_OK;
}

/* Reads the item at `index` of a list, or a lone matrix or number. */
static precisio_status read_item(reader *r, const precisio_value *value, size_t index, role kind,
                                 const char *title, double *out)
{
    precisio_status status;
    const bool several = count_items(value) > 1;
    const precisio_value *item = is_list(value) ? value->items[several ? index : 0] : value;
    matrix m = {.title = several ? prc_phrase(r->pool, "%s %zu", title, index + 1) : title};
    if (kind == WEIGHT && item->numbers && item->rank < 2 && item->count == 1) {
        const char *fault = find_fault(kind, false, item->numbers[0]);
        for (size_t at = 0; at < prc_square(r->p); at++) {
            out[at] = item->numbers[0];
        }
        return fault ? PRC_REFUSE(r->context, "%s is %g: %s", m.title, out[0], fault) : PRECISIO_OK;
    }
    PRC_TRY(view(r, item, &m));
    PRC_TRY(match(r, &m));
    status = out ? copy_cells(r, kind, &m, out) : status;
done:
    return status;
}

/* `count` matrices, from a list of as many or from one that serves for all. */
static precisio_status read_all(reader *r, const precisio_value *value, size_t count, role kind,
                                const char *title, double **out)
{
    *out = PRC_NEW(r->pool, double, prc_square(r->p) * count);
    precisio_status status = PRC_CHECK(r->context, r->pool);
    for (size_t k = 0; k < count && status == PRECISIO_OK; k++) {
        status = read_item(r, value, k, kind, title, *out + k * prc_square(r->p));
    }
    return status;
}

static precisio_status check_count(reader *r, const char *option, const precisio_value *value,
                                   size_t count, const char *each)
{
    return !value || count_items(value) == 1 || (count_items(value) == count && count > 0)
               ? PRECISIO_OK
               : PRC_REFUSE(r->context, "%s has %zu matrices: give one, or one for each %s (%zu)",
                            option, count_items(value), each, count);
}

static precisio_status check_counts(reader *r, size_t conditions)
{
    precisio_status status;
    const prc_settings *s = r->settings;
    PRC_TRY(check_count(r, "--lambda", s->penalty, conditions, "condition"));
    PRC_TRY(check_count(r, "--pattern", s->pattern, conditions, "condition"));
    PRC_TRY(check_count(r, "--fuse", s->fuse, prc_pair_count((int)conditions), "pair"));
    if (s->weights && s->weights->count != conditions) {
        return PRC_REFUSE(r->context,
                          "--weights has %zu numbers: give one for each condition (%zu)",
                          s->weights->count, conditions);
    }
    const double matrices = 12.0 * (double)conditions + (double)count_items(s->fuse);
    status = prc_check_memory(r->context, matrices * (double)prc_square(r->p) * sizeof(double),
                              "use fewer variables or conditions");
done:
    return status;
}

static precisio_status read_lasso(reader *r, prc_problem *problem)
{
    precisio_status status;
    const size_t conditions = (size_t)problem->conditions;
    double *lasso, *pattern = NULL;
    PRC_TRY(read_all(r, r->settings->penalty, conditions, WEIGHT, "--lambda", &lasso));
    if (r->settings->pattern) {
        PRC_TRY(read_all(r, r->settings->pattern, conditions, PATTERN, "--pattern", &pattern));
    }
    for (size_t row = 0; row < conditions * r->p; row++) {
        double *weights = lasso + row * r->p, *diagonal = weights + row % r->p;
        const double own = r->settings->penalize_diagonal ? *diagonal : 0;
        if (own == INFINITY) {
            return PRC_REFUSE(r->context, "--lambda is infinite on the diagonal, which cannot be "
                                          "zero: leave out --penalize-diagonal");
        }
        for (int j = 0; pattern && j < r->p; j++) {
            weights[j] = pattern[row * r->p + j] == 0 ? INFINITY : weights[j];
        }
        *diagonal = own;
    }
    problem->lasso = lasso;
done:
    return status;
}

/* A list names the pairs as 1-2, 1-3, ..., 2-3, ..., which is not the order of prc_pair_index. */
static precisio_status read_fuse(reader *r, prc_problem *problem)
{
    const precisio_value *value = r->settings->fuse;
    const size_t count = count_items(value);
    const bool none = value->numbers && value->count == 1 && value->numbers[0] == 0;
    if (none || problem->conditions == 1) {
        return none ? PRECISIO_OK
                    : PRC_REFUSE(r->context, "--fuse needs two or more covariance matrices");
    }
    double *fuse = PRC_NEW(r->pool, double, prc_square(r->p) * count);
    precisio_status status = PRC_CHECK(r->context, r->pool);
    size_t k = 0;
    for (int c = 0; c < problem->conditions; c++) {
        for (int d = c + 1; d < problem->conditions && k < count && status == PRECISIO_OK; d++) {
            status = read_item(r, value, k++, WEIGHT, "--fuse",
                               fuse + prc_pair_index(c, d) * prc_square(r->p));
        }
    }
    problem->fuse = fuse;
    problem->fuse_by_pair = count > 1;
    return status;
}

/* A variable that varies in no condition has infinite precision, unless a weight holds it. */
static precisio_status check_variances(reader *r, const prc_problem *problem)
{
    for (int j = 0; j < r->p; j++) {
        const int at = j * r->p + j;
        bool all = true, any = false;
        for (int c = 0; c < problem->conditions; c++) {
            const size_t cell = c * prc_square(r->p) + at;
            const bool constant = problem->covariance[cell] + problem->lasso[cell] == 0;
            all &= constant;
            any |= constant;
        }
        if (all || (any && !problem->fuse)) {
            return PRC_REFUSE(r->context, "variable %s has a variance of 0: leave it out",
                              variable(r, j));
        }
    }
    return PRECISIO_OK;
}

precisio_status prc_problem_read(prc_context *context, prc_pool *pool, const precisio_value *input,
                                 const prc_settings *settings, prc_problem *problem,
                                 const char ***names)
{
    precisio_status status;
    reader r = {.context = context, .pool = pool, .settings = settings};
    const size_t conditions = input ? count_items(input) : 0;
    const char *title = conditions > 1 ? "covariance matrix" : "the covariance matrix";
    double *covariance;
    if (conditions == 0 || conditions > PRECISIO_MAX_GROUPS) {
        return PRC_REFUSE(context, "solve takes from 1 to %d covariance matrices, not %zu",
                          PRECISIO_MAX_GROUPS, conditions);
    }
    PRC_TRY(read_item(&r, input, 0, COVARIANCE, title, NULL));
    PRC_TRY(check_counts(&r, conditions));
    PRC_TRY(read_all(&r, input, conditions, COVARIANCE, title, &covariance));
    *problem = (prc_problem){.p = r.p,
                             .conditions = (int)conditions,
                             .covariance = covariance,
                             .weights = settings->weights ? settings->weights->numbers : NULL,
                             .tolerance = settings->tolerance};
    PRC_TRY(read_lasso(&r, problem));
    PRC_TRY(read_fuse(&r, problem));
    PRC_TRY(check_variances(&r, problem));
    *names = r.names ? r.names : prc_numbered_names(pool, "V", r.p);
    status = PRC_CHECK(context, pool);
done:
    return status;
}
