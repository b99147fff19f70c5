#include "solver/model.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"

static bool is_wanted(const prc_newton_model *m, const float *violation, float threshold, int i,
                      int j)
{
    const int p = m->problem->p;
    bool wanted = i == j || violation[prc_pair_index(i, j)] > threshold;
    for (int c = 0; c < m->problem->conditions; c++) {
        wanted |= m->solution->precision[c * prc_square(p) + i * p + j] != 0;
    }
    return wanted;
}

/* Counts the entries, and lists them if there is room. */
static void list_entries(prc_newton_model *m, const float *violation, float threshold)
{
    prc_working_set *set = &m->set;
    set->count = 0;
    for (int i = 0; i < set->p; i++) {
        for (int j = 0; j <= i; j++) {
            if (is_wanted(m, violation, threshold, i, j)) {
                if (set->row) {
                    set->row[set->count] = i;
                    set->column[set->count] = j;
                    set->row_start[i + 1] = set->count + 1;
                }
                set->count++;
            }
        }
    }
}

static void link_entries(prc_working_set *set, int *next)
{
    for (int e = 0; e < set->count; e++) {
        set->link_start[set->row[e] + 1]++;
        set->link_start[set->column[e] + 1] += set->row[e] != set->column[e];
    }
    for (int i = 0; i < set->p; i++) {
        next[i] = set->link_start[i];
        set->link_start[i + 1] += set->link_start[i];
    }
    for (int e = 0; e < set->count; e++) {
        const int ends[] = {set->row[e], set->column[e]};
        for (int k = 0; k < prc_entry_copies(set, e); k++) {
            set->link_column[next[ends[k]]] = ends[1 - k];
            set->link_entry[next[ends[k]]++] = e;
        }
    }
}

prc_newton_model prc_newton_model_new(prc_pool *pool, const prc_problem *problem,
                                      const prc_solution *solution, const float *violation,
                                      float threshold, double *product)
{
    const int p = problem->p, conditions = problem->conditions;
    prc_newton_model m = {.problem = problem, .solution = solution, .set.p = p, .product = product};
    prc_working_set *set = &m.set;
    list_entries(&m, violation, threshold);
    m.slots = (size_t)set->count * conditions;
    set->row_start = PRC_NEW(pool, int, p + 1);
    set->row = PRC_NEW(pool, int, set->count);
    set->column = PRC_NEW(pool, int, set->count);
    set->link_start = PRC_NEW(pool, int, p + 1);
    set->link_column = PRC_NEW(pool, int, 2 * set->count);
    set->link_entry = PRC_NEW(pool, int, 2 * set->count);
    m.start = PRC_NEW(pool, double, m.slots);
    m.point = PRC_NEW(pool, double, m.slots);
    m.curved = PRC_NEW(pool, double, m.slots);
    m.column = PRC_NEW(pool, double, (conditions * p));
    m.terms = (prc_terms){0, PRC_NEW(pool, int, p), PRC_NEW(pool, double, p)};
    if (pool->failed) {
        return m;
    }
    list_entries(&m, violation, threshold);
    link_entries(set, m.terms.index);
    for (int e = 0; e < set->count; e++) {
        for (int c = 0; c < conditions; c++) {
            m.start[e * conditions + c] =
                solution->precision[c * prc_square(p) + prc_entry_cell(set, e)];
        }
    }
    memcpy(m.point, m.start, m.slots * sizeof *m.point);
    memset(product, 0, conditions * prc_square(p) * sizeof *product);
    return m;
}

double prc_newton_model_slope(const prc_newton_model *m, int e, int c)
{
    const size_t cell = c * prc_square(m->set.p) + prc_entry_cell(&m->set, e);
    return prc_problem_weight(m->problem, c) *
           (m->problem->covariance[cell] - m->solution->covariance[cell]);
}

double prc_newton_model_curvature(const prc_newton_model *m, int e, int c)
{
    const int p = m->set.p, i = m->set.row[e], j = m->set.column[e];
    const double *w = m->solution->covariance + c * prc_square(p);
    return prc_problem_weight(m->problem, c) *
           (w[i * p + i] * w[j * p + j] + (i == j ? 0 : w[i * p + j] * w[i * p + j]));
}

static void copy_column(int p, const double *matrix, int j, double *column)
{
    for (int i = 0; i < p; i++) {
        column[i] = matrix[i * p + j];
    }
}

void prc_newton_model_sandwich(prc_newton_model *m, const double *matrices, const double *x,
                               const double *wanted, double *out)
{
    const prc_working_set *set = &m->set;
    const prc_solver_kernels *kernels = prc_solver_kernels_pick();
    const prc_vector_kernels *vector = prc_vector();
    const int p = set->p, conditions = m->problem->conditions;
    for (int c = 0; c < conditions; c++) {
        const double *matrix = matrices + c * prc_square(p);
        double *product = m->product + c * prc_square(p);
        for (int i = 0; i < p; i++) {
            int count = 0;
            for (int k = set->link_start[i]; k < set->link_start[i + 1]; k++) {
                m->terms.index[count] = set->link_column[k];
                m->terms.value[count] = x[set->link_entry[k] * conditions + c];
                count += m->terms.value[count] != 0;
            }
            m->terms.count = count;
            kernels->combine(&m->terms, matrix, p, p, product + i * p);
        }
        for (int i = 0; i < p; i++) {
            copy_column(p, product, i, m->column);
            for (int e = set->row_start[i]; e < set->row_start[i + 1]; e++) {
                const int slot = e * conditions + c;
                out[slot] = wanted && wanted[slot] == 0
                                ? 0
                                : vector->dot((size_t)p, matrix + set->column[e] * p, m->column);
            }
        }
    }
}

double prc_newton_model_evaluate(prc_newton_model *m, double *work)
{
    const int conditions = m->problem->conditions;
    double *step = work, change = 0;
    for (size_t s = 0; s < m->slots; s++) {
        step[s] = m->point[s] - m->start[s];
    }
    prc_newton_model_sandwich(m, m->solution->covariance, step, NULL, m->curved);
    for (int e = 0; e < m->set.count; e++) {
        const int at = prc_entry_cell(&m->set, e), first = e * conditions;
        double own = prc_penalty_value(m->problem, at, m->point + first) -
                     prc_penalty_value(m->problem, at, m->start + first);
        for (int c = 0; c < conditions; c++) {
            m->curved[first + c] *= prc_problem_weight(m->problem, c);
            own += step[first + c] * (prc_newton_model_slope(m, e, c) + m->curved[first + c] / 2);
        }
        change += prc_entry_copies(&m->set, e) * own;
    }
    return change;
}

/* Minimises over one entry in all conditions at once. `column` holds column i of each D W. */
static double descend_entry(prc_newton_model *m, const prc_vector_kernels *vector, int e)
{
    const int p = m->set.p, conditions = m->problem->conditions;
    const int i = m->set.row[e], j = m->set.column[e];
    prc_quadratic q;
    double best[PRECISIO_MAX_GROUPS];
    double *x = m->point + e * conditions, decrease = 0;
    for (int c = 0; c < conditions; c++) {
        const double *w = m->solution->covariance + c * prc_square(p);
        q.curvature[c] = prc_newton_model_curvature(m, e, c);
        q.pull[c] = q.curvature[c] * x[c] - prc_newton_model_slope(m, e, c) -
                    prc_problem_weight(m->problem, c) *
                        vector->dot((size_t)p, w + j * p, m->column + c * p);
    }
    prc_penalty_minimise(m->problem, i * p + j, &q, best);
    for (int c = 0; c < conditions; c++) {
        const double *w = m->solution->covariance + c * prc_square(p), step = best[c] - x[c];
        double *product = m->product + c * prc_square(p);
        if (step != 0) {
            vector->axpy((size_t)p, step, w + j * p, product + i * p);
            if (i != j) {
                vector->axpy((size_t)p, step, w + i * p, product + j * p);
            }
            m->column[c * p + i] = product[i * p + i];
            m->column[c * p + j] = product[j * p + i];
            decrease += q.curvature[c] * step * step;
            x[c] = best[c];
        }
    }
    return prc_entry_copies(&m->set, e) * decrease;
}

double prc_newton_model_descend(prc_newton_model *m)
{
    const prc_vector_kernels *vector = prc_vector();
    const int p = m->set.p;
    double decrease = 0;
    for (int i = 0; i < p; i++) {
        for (int c = 0; c < m->problem->conditions; c++) {
            copy_column(p, m->product + c * prc_square(p), i, m->column + c * p);
        }
        for (int e = m->set.row_start[i]; e < m->set.row_start[i + 1]; e++) {
            decrease += descend_entry(m, vector, e);
        }
    }
    return decrease;
}
