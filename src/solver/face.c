/* Coordinate descent finds the zeros and ties but crawls under strong correlations. With those held
 * the problem is a plain quadratic, for conjugate gradients. So the two take turns. */
#include "solver/face.h"

#include <math.h>
#include <string.h>

#include "base/simd.h"
#include "base/vector.h"
#include "solver/penalty.h"

enum { MOST = PRECISIO_MAX_GROUPS };

prc_face *prc_face_new(prc_pool *pool, const prc_problem *problem)
{
    const size_t slots = (size_t)problem->conditions * prc_padded(problem->p);
    prc_face face = {.problem = problem,
                     .column = PRC_NEW(pool, int, problem->p),
                     .blocks = PRC_NEW(pool, double, (slots * problem->p)),
                     .ties = PRC_NEW(pool, prc_tie, slots),
                     .terms = prc_terms_new(pool, problem->p)};
    double **arrays[] = {
        &face.x,     &face.gradient, &face.stiffness,     &face.start,     &face.slope,
        &face.scale, &face.residual, &face.image,         &face.direction, &face.step,
        &face.moved, &face.saved_x,  &face.saved_gradient};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++) {
        *arrays[k] = PRC_NEW(pool, double, slots);
    }
    return prc_pool_copy(pool, &face, 1, sizeof face);
}

static size_t count_slots(const prc_face *f)
{
    return (size_t)f->problem->conditions * f->width;
}

static int cell(const prc_face *f, int t)
{
    return f->row * f->problem->p + f->column[t];
}

static double penalty_share(int t)
{
    return t == 0 ? 0.5 : 1;
}

static void read_entry(const prc_face *f, const double *slots, int t, double *entry)
{
    for (int c = 0; c < f->problem->conditions; c++) {
        entry[c] = slots[c * f->width + t];
    }
}

void prc_face_multiply(prc_face *f, int c, double factor, const double *v, double *out)
{
    int count = 0;
    for (int t = 0; t < f->count; t++) {
        f->terms.index[count] = t;
        f->terms.value[count] = factor * v[t];
        count += v[t] != 0;
    }
    f->terms.count = count;
    prc_solver_kernels_pick()->combine(&f->terms, prc_face_block(f, c), f->width, f->width, out);
}

static void apply_hessians(prc_face *f, const double *v)
{
    for (int c = 0; c < f->problem->conditions; c++) {
        prc_face_multiply(f, c, f->gain[c], v + c * f->width, f->image + c * f->width);
    }
}

/* Minimises over each entry in turn, in all conditions at once. Returns the squared residuals. */
static double descend(prc_face *f)
{
    const prc_vector_kernels *vector = prc_vector();
    const int conditions = f->problem->conditions, width = f->width;
    double residuals = 0;
    for (int t = 0; t < f->count; t++) {
        prc_quadratic q;
        double best[MOST];
        const double factor = 1 / penalty_share(t);
        for (int c = 0; c < conditions; c++) {
            q.curvature[c] = factor * f->gain[c] * prc_face_block(f, c)[t * width + t];
            q.pull[c] = q.curvature[c] * f->x[c * width + t] - factor * f->gradient[c * width + t];
        }
        prc_penalty_minimise(f->problem, cell(f, t), &q, best);
        for (int c = 0; c < conditions; c++) {
            const int slot = c * width + t;
            const double step = best[c] - f->x[slot], slope = step * q.curvature[c] / factor;
            if (step != 0) {
                vector->axpy((size_t)width, step * f->gain[c], prc_face_block(f, c) + t * width,
                             f->gradient + c * width);
                residuals += slope / f->stiffness[slot] * slope;
                f->x[slot] = best[c];
            }
        }
    }
    return residuals;
}

/* Turns values for slots into values for unknowns. */
static void pool_slots(const prc_face *f, double *v)
{
    for (int k = 0; k < f->tie_count; k++) {
        v[f->ties[k].leader] += v[f->ties[k].slot];
    }
}

/* Reads the face that x lies on. `scale`, the preconditioner, is zero except for unknowns. */
static void read_face(prc_face *f)
{
    const size_t slots = count_slots(f);
    memset(f->slope, 0, slots * sizeof *f->slope);
    memset(f->scale, 0, slots * sizeof *f->scale);
    f->tie_count = 0;
    for (int t = 0; t < f->count; t++) {
        double x[MOST];
        read_entry(f, f->x, t, x);
        for (int c = 0; c < f->problem->conditions; c++) {
            if (x[c] == 0) {
                continue;
            }
            int first = 0;
            while (first < c && x[first] != x[c]) {
                first++;
            }
            const prc_tie tie = {c * f->width + t, first * f->width + t};
            f->ties[f->tie_count] = tie;
            f->tie_count += first < c;
            f->scale[tie.leader] += f->stiffness[tie.slot];
            f->slope[tie.slot] = penalty_share(t) * prc_penalty_slope(f->problem, cell(f, t), x, c);
        }
    }
    for (size_t s = 0; s < slots; s++) {
        f->scale[s] = f->scale[s] > 0 ? 1 / f->scale[s] : 0;
        f->residual[s] = -f->gradient[s] - f->slope[s];
        f->step[s] = f->direction[s] = 0;
    }
    pool_slots(f, f->residual);
}

/* Conjugate gradients for the step to the minimum on the face. Returns false if none is needed. */
static bool find_step(prc_face *f, double slack)
{
    const prc_vector_kernels *vector = prc_vector();
    const size_t slots = count_slots(f);
    double previous = INFINITY, *scaled = f->moved;
    for (size_t k = 0; k < 4 * slots; k++) {
        for (size_t s = 0; s < slots; s++) {
            scaled[s] = f->scale[s] * f->residual[s];
        }
        const double left = vector->dot(slots, scaled, f->residual), memory = left / previous;
        if (!(left > slack)) {
            break;
        }
        for (size_t s = 0; s < slots; s++) {
            f->direction[s] = scaled[s] + memory * f->direction[s];
        }
        for (int i = 0; i < f->tie_count; i++) {
            f->direction[f->ties[i].slot] = f->direction[f->ties[i].leader];
        }
        apply_hessians(f, f->direction);
        const double length = left / vector->dot(slots, f->direction, f->image);
        if (!(length > 0 && length < INFINITY)) {
            f->indefinite = true;
            return false;
        }
        pool_slots(f, f->image);
        vector->axpy(slots, length, f->direction, f->step);
        vector->axpy(slots, -length, f->image, f->residual);
        previous = left;
    }
    return previous < INFINITY;
}

/* The share of the step at which the first entry meets a kink. */
static double find_first_kink(const prc_face *f)
{
    double length = 1;
    for (int t = 0; t < f->count; t++) {
        double x[MOST], step[MOST];
        read_entry(f, f->x, t, x);
        read_entry(f, f->step, t, step);
        length = fmin(length, prc_penalty_advance(f->problem, cell(f, t), step, 1, x));
    }
    return length;
}

/* Takes this share of the step, but each entry only as far as its first kink. Returns whether any
 * met one, and adds the objective's change. */
static bool take_step(prc_face *f, double length, double *change)
{
    const size_t slots = count_slots(f);
    bool kinked = length < 1;
    memset(f->moved, 0, slots * sizeof *f->moved);
    for (int t = 0; t < f->count; t++) {
        double x[MOST], step[MOST];
        read_entry(f, f->x, t, x);
        read_entry(f, f->step, t, step);
        kinked |= prc_penalty_advance(f->problem, cell(f, t), step, length, x) < 1;
        for (int c = 0; c < f->problem->conditions; c++) {
            f->moved[c * f->width + t] = x[c] - f->x[c * f->width + t];
            f->x[c * f->width + t] = x[c];
        }
    }
    apply_hessians(f, f->moved);
    for (size_t s = 0; s < slots; s++) {
        *change += f->moved[s] * (f->slope[s] + f->gradient[s] + f->image[s] / 2);
        f->gradient[s] += f->image[s];
    }
    return kinked;
}

/* Steps onto ever smaller faces until one holds its own minimum. Bold steps meet many kinks at once
 * but may climb; cautious ones stop at the first, and never do. Returns false after a climb. */
static bool follow_faces(prc_face *f, double slack, bool cautious)
{
    double change = 0;
    bool kinked = true;
    size_t faces = 0;
    for (; kinked && faces < count_slots(f); faces++) {
        read_face(f);
        kinked = find_step(f, slack) && take_step(f, cautious ? find_first_kink(f) : 1, &change);
    }
    return faces == 1 || change <= 0;
}

double prc_face_improve(prc_face *f, double slack)
{
    const size_t bytes = count_slots(f) * sizeof(double);
    memcpy(f->saved_x, f->x, bytes);
    memcpy(f->saved_gradient, f->gradient, bytes);
    f->indefinite = false;
    if (!follow_faces(f, slack / 4, false) && !f->indefinite) {
        memcpy(f->x, f->saved_x, bytes);
        memcpy(f->gradient, f->saved_gradient, bytes);
        follow_faces(f, slack / 4, true);
    }
    return descend(f);
}
