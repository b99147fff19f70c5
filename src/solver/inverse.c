/* Variables with few neighbours are eliminated one by one (minimum degree; Tinney and Walker 1967)
 * and LAPACK inverts the dense core that remains. Each eliminated variable is a regression on its
 * neighbours, so its row of the inverse is the same combination of theirs (Takahashi et al. 1973).
 * All of it happens in the output, with the core first and the first to be eliminated last. */
#include "solver/inverse.h"

#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"

/* A variable joined to more than one in this many is cheaper to leave to LAPACK. */
enum { DENSE_ONE_IN = 4, ELIMINATED = -1 };

prc_inverter prc_inverter_new(prc_pool *pool, int p)
{
    const int words = (p + 63) / 64;
    return (prc_inverter){.p = p,
                          .words = words,
                          .graph = PRC_NEW(pool, uint64_t, (p * words)),
                          .degree = PRC_NEW(pool, int, p),
                          .variable = PRC_NEW(pool, int, p),
                          .place = PRC_NEW(pool, int, p),
                          .row = PRC_NEW(pool, double, p),
                          .terms = prc_terms_new(pool, p)};
}

/* Each variable is its own neighbour here, so joining neighbourhoods needs no special case. */
static void read_graph(prc_inverter *v, const double *matrix)
{
    memset(v->graph, 0, (size_t)v->p * v->words * sizeof *v->graph);
    for (int i = 0; i < v->p; i++) {
        prc_solver_kernels_pick()->compress(v->p, matrix + i * v->p, &v->terms);
        v->degree[i] = v->terms.count;
        for (int t = 0; t < v->terms.count; t++) {
            const int j = v->terms.index[t];
            v->graph[i * v->words + j / 64] |= UINT64_C(1) << j % 64;
        }
    }
}

static void join_neighbours(prc_inverter *v, int i)
{
    uint64_t *own = v->graph + i * v->words;
    const uint64_t bit = UINT64_C(1) << i % 64;
    own[i / 64] &= ~bit;
    v->degree[i] = ELIMINATED;
    for (int word = 0; word < v->words; word++) {
        for (uint64_t set = own[word]; set; set &= set - 1) {
            const int j = word * 64 + __builtin_ctzll(set);
            uint64_t *other = v->graph + j * v->words;
            other[i / 64] &= ~bit;
            v->degree[j]--;
            for (int w = 0; w < v->words; w++) {
                if (own[w] & ~other[w]) {
                    v->degree[j] += __builtin_popcountll(own[w] & ~other[w]);
                    other[w] |= own[w];
                }
            }
        }
    }
}

/* Fills `variable` and `place`, and returns the size of the core. */
static int choose_order(prc_inverter *v)
{
    int left = v->p;
    for (int limit = 2; limit * DENSE_ONE_IN <= left;) {
        const int before = left;
        for (int i = 0; i < v->p; i++) {
            if (v->degree[i] != ELIMINATED && v->degree[i] <= limit) {
                join_neighbours(v, i);
                v->variable[--left] = i;
            }
        }
        limit += (before - left) * 32 < before ? 1 + limit / 4 : 0;
    }
    for (int i = 0, k = 0; i < v->p; i++) {
        if (v->degree[i] != ELIMINATED) {
            v->variable[k++] = i;
        }
    }
    for (int k = 0; k < v->p; k++) {
        v->place[v->variable[k]] = k;
    }
    return left;
}

static void permute_in(prc_inverter *v, const double *matrix, double *out)
{
    for (int k = 0; k < v->p; k++) {
        prc_solver_kernels_pick()->compress(v->p, matrix + v->variable[k] * v->p, &v->terms);
        memset(out + k * v->p, 0, (size_t)v->p * sizeof *out);
        for (int t = 0; t < v->terms.count; t++) {
            out[k * v->p + v->place[v->terms.index[t]]] = v->terms.value[t];
        }
    }
}

/* Follows each cycle of the permutation, with one spare row. */
static void permute_out(prc_inverter *v, double *matrix)
{
    const int p = v->p;
    for (int first = 0; first < p; first++) {
        if (v->variable[first] == ELIMINATED) {
            continue;
        }
        memcpy(v->row, matrix + first * p, (size_t)p * sizeof *matrix);
        for (int i = first; v->variable[i] != ELIMINATED; i = v->place[i]) {
            const double *from = v->place[i] == first ? v->row : matrix + v->place[i] * p;
            for (int j = 0; j < p; j++) {
                matrix[i * p + j] = from[v->place[j]];
            }
            v->variable[i] = ELIMINATED;
        }
    }
}

/* Leaves the variable's regression coefficients in its row. */
static void eliminate(prc_inverter *v, double *matrix, int k)
{
    const prc_terms *terms = &v->terms;
    double *row = matrix + k * v->p;
    prc_solver_kernels_pick()->compress(k, row, &v->terms);
    for (int t = 0; t < terms->count; t++) {
        const double coefficient = row[terms->index[t]] = -terms->value[t] / row[k];
        double *other = matrix + terms->index[t] * v->p;
        for (int u = 0; u <= t; u++) {
            other[terms->index[u]] += coefficient * terms->value[u];
        }
    }
}

static bool invert_core(int p, int core, double *matrix, double *log_det)
{
    int info = 0;
    dpotrf_("U", &core, matrix, &p, &info, 1);
    for (int k = 0; info == 0 && k < core; k++) {
        *log_det += 2 * log(matrix[k * p + k]);
    }
    if (info == 0) {
        dpotri_("U", &core, matrix, &p, &info, 1);
    }
    prc_strip strip = {matrix, p, 0, 0};
    for (int k = 0; k < core; k++) {
        prc_strip_push(&strip, k + 1, k + 1 == core);
    }
    return info == 0 && isfinite(*log_det);
}

static void substitute(prc_inverter *v, int core, double *matrix)
{
    const prc_solver_kernels *kernels = prc_solver_kernels_pick();
    prc_strip strip = {matrix, v->p, core, core};
    for (int k = core; k < v->p; k++) {
        double *row = matrix + k * v->p;
        kernels->compress(k, row, &v->terms);
        for (int t = 0; t < v->terms.count; t++) {
            prc_strip_refresh(&strip, v->terms.index[t]);
        }
        kernels->combine(&v->terms, matrix, v->p, k, row);
        row[k] = 1 / row[k];
        for (int t = 0; t < v->terms.count; t++) {
            row[k] += v->terms.value[t] * row[v->terms.index[t]];
        }
        prc_strip_push(&strip, k + 1, k + 1 == v->p);
    }
}

bool prc_inverter_run(prc_inverter *v, const double *matrix, double *inverse, double *log_det)
{
    read_graph(v, matrix);
    const int p = v->p, core = choose_order(v);
    permute_in(v, matrix, inverse);
    *log_det = 0;
    for (int k = p - 1; k >= core; k--) {
        if (!(inverse[k * p + k] > 0)) {
            return false;
        }
        *log_det += log(inverse[k * p + k]);
        eliminate(v, inverse, k);
    }
    if (!invert_core(p, core, inverse, log_det)) {
        return false;
    }
    substitute(v, core, inverse);
    permute_out(v, inverse);
    return true;
}
