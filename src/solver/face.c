/* Minimises the Newton model by turns. Coordinate descent finds the zeros and ties but crawls under
 * strong correlations. With those held (a face) the model is a plain quadratic, for conjugate
 * gradients; their preconditioner G X G is the exact inverse of W X W when nothing is held. */
#include <math.h>
#include <string.h>

#include "base/vector.h"
#include "solver/model.h"

enum { MAX_ROUNDS = 10, MAX_FACES = 5, MAX_STEPS = 500 };

/* Tied slots are one unknown, which lives in the first of them. */
typedef struct face {
    prc_newton_model *model;
    int *leader;
    double *free;   /* 1, or 0 for a slot held at zero */
    double *weight; /* n, times the entry's copies */
    double *share;  /* of its unknown's curvature */
    double *spread; /* share / weight */
    double *residual, *direction, *image, *step, *slots_in, *slots_out, *best;
} face;

static face face_new(prc_pool *pool, prc_newton_model *model)
{
    face f = {.model = model, .leader = PRC_NEW(pool, int, model->slots)};
    double **arrays[] = {&f.free,  &f.weight, &f.share,    &f.spread,    &f.residual, &f.direction,
                         &f.image, &f.step,   &f.slots_in, &f.slots_out, &f.best};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++) {
        *arrays[k] = PRC_NEW(pool, double, model->slots);
    }
    return f;
}

/* Reads an entry's zeros and ties from the point, with the downhill slope of each unknown. */
static void read_entry(face *f, int e)
{
    const prc_newton_model *m = f->model;
    const int conditions = m->problem->conditions, first = e * conditions;
    const double *x = m->point + first, copies = prc_entry_copies(&m->set, e);
    double total[PRECISIO_MAX_GROUPS];
    for (int c = 0; c < conditions; c++) {
        const int slot = first + c;
        int leader = 0;
        while (leader < c && x[leader] != x[c]) {
            leader++;
        }
        f->leader[slot] = first + leader;
        f->free[slot] = x[c] != 0;
        f->weight[slot] = f->free[slot] * copies * prc_problem_weight(m->problem, c);
        f->residual[slot] = total[c] = 0;
        total[leader] += f->share[slot] = prc_newton_model_curvature(m, e, c);
        if (x[c] != 0) {
            f->residual[first + leader] -=
                copies * (prc_newton_model_slope(m, e, c) + m->curved[slot] +
                          prc_penalty_slope(m->problem, prc_entry_cell(&m->set, e), x, c));
        }
    }
    for (int c = 0; c < conditions; c++) {
        const int slot = first + c;
        f->share[slot] *= f->free[slot] / total[f->leader[slot] - first];
        f->spread[slot] = f->share[slot] / (copies * prc_problem_weight(m->problem, c));
    }
}

/* Spreads the unknowns over their slots, applies M X M, and gathers the result into `image`. */
static void apply(face *f, const double *matrices, const double *before, const double *after,
                  const double *unknowns)
{
    const size_t slots = f->model->slots;
    for (size_t s = 0; s < slots; s++) {
        f->slots_in[s] = before[s] * unknowns[f->leader[s]];
    }
    prc_newton_model_sandwich(f->model, matrices, f->slots_in, f->free, f->slots_out);
    for (size_t s = 0; s < slots; s++) {
        f->image[s] = 0;
        f->image[f->leader[s]] += after[s] * f->slots_out[s];
    }
}

/* Finds the step to the face's minimum. It stops when what is left to gain is a share accuracy^2
 * of `gained` and of its own gain. */
static precisio_status conjugate_gradients(prc_context *context, face *f, double gained,
                                           double accuracy)
{
    precisio_status status = PRECISIO_OK;
    const prc_vector_kernels *vector = prc_vector();
    const size_t slots = f->model->slots;
    double previous = INFINITY;
    memset(f->step, 0, slots * sizeof *f->step);
    int k = 0;
    for (; k < MAX_STEPS && status == PRECISIO_OK; k++) {
        apply(f, f->model->solution->precision, f->spread, f->share, f->residual);
        const double left = vector->dot(slots, f->residual, f->image);
        if (!(left > 2 * accuracy * accuracy * gained)) {
            break;
        }
        for (size_t s = 0; s < slots; s++) {
            f->direction[s] = f->image[s] + left / previous * f->direction[s];
        }
        apply(f, f->model->solution->covariance, f->free, f->weight, f->direction);
        const double length = left / vector->dot(slots, f->direction, f->image);
        if (!(length > 0 && length < INFINITY)) {
            break;
        }
        vector->axpy(slots, length, f->direction, f->step);
        vector->axpy(slots, -length, f->image, f->residual);
        gained += length * left / 2;
        previous = left;
        status = prc_solver_poll(context);
    }
    return status;
}

/* Takes the step, each entry as far as its first kink. Returns the number that met one. */
static int advance(face *f)
{
    prc_newton_model *m = f->model;
    const int conditions = m->problem->conditions;
    int kinks = 0;
    for (size_t s = 0; s < m->slots; s++) {
        f->slots_in[s] = f->free[s] * f->step[f->leader[s]];
    }
    for (int e = 0; e < m->set.count; e++) {
        kinks += prc_penalty_advance(m->problem, prc_entry_cell(&m->set, e),
                                     f->slots_in + e * conditions, m->point + e * conditions);
    }
    return kinks;
}

/* Entries that stop at kinks spoil the step of the others, which then go on within the smaller
 * face. If that does not end lower than it began, the point goes back. */
static precisio_status minimise_on_faces(prc_context *context, face *f, double accuracy,
                                         double *value)
{
    precisio_status status = PRECISIO_OK;
    prc_newton_model *m = f->model;
    const double before = *value = prc_newton_model_evaluate(m, f->slots_in);
    memcpy(f->best, m->point, m->slots * sizeof *f->best);
    for (int k = 0; k < MAX_FACES; k++) {
        for (int e = 0; e < m->set.count; e++) {
            read_entry(f, e);
        }
        PRC_TRY(conjugate_gradients(context, f, fabs(before), accuracy));
        const int kinks = advance(f);
        *value = prc_newton_model_evaluate(m, f->slots_in);
        if (*value < before || (kinks == 0 && k == 0)) {
            goto done;
        }
        if (kinks == 0) {
            break;
        }
    }
    memcpy(m->point, f->best, m->slots * sizeof *f->best);
    *value = prc_newton_model_evaluate(m, f->slots_in);
done:
    return status;
}

precisio_status prc_newton_model_minimise(prc_context *context, prc_newton_model *model,
                                          double accuracy)
{
    precisio_status status;
    prc_pool pool = {0};
    face f = face_new(&pool, model);
    double value = 0;
    PRC_TRY(PRC_CHECK(context, &pool));
    prc_newton_model_descend(model);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        PRC_TRY(minimise_on_faces(context, &f, accuracy, &value));
        if (prc_newton_model_descend(model) <= 2 * accuracy * accuracy * fabs(value)) {
            break;
        }
    }
    prc_newton_model_evaluate(model, f.slots_in);
done:
    prc_pool_free(&pool);
    return status;
}
