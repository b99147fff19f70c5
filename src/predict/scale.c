#include "predict/scale.h"

#include <math.h>
#include <stddef.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

/* Past the last knot a variable has an exponential tail, which a normal one matches at this score.
 * A straight line would make too much of each new record of a skewed variable. */
static const double TAIL_SCORE = 2;
/* So that a value between two atoms, where the fit saw none, is unlikely and not impossible. */
static const double LEAST_RISE = 0.01;
/* Scores with noise are too wide for the values that are no atoms. Densities are put right out to
 * this score, beyond which the law's own tails hold. */
static const double CORRECTED_SCORE = 2.5;

static double place_of(const prc_scale *scale, double value)
{
    const double floor = scale->log_floor;
    return floor == 0 ? value : value >= floor ? log(value) : log(floor) + value / floor - 1;
}

static bool is_distribution(const prc_scale *scale)
{
    for (int k = 0; k < scale->count; k++) {
        const prc_knot *knot = &scale->knots[k];
        const bool rises =
            k == 0 || (knot->value > knot[-1].value && knot->below >= knot[-1].through &&
                       knot->score > knot[-1].score);
        if (!rises || !isfinite(knot->place) || !isfinite(knot->score) ||
            knot->through < knot->below) {
            return false;
        }
    }
    return scale->count != 1 && scale->log_floor >= 0 && scale->reliability > 0;
}

/* The normal law has the second moment of its mass, plus this at the lower end, less it at the
 * upper. */
static double edge_moment(double z)
{
    return isinf(z) ? 0 : z * gsl_ran_ugaussian_pdf(z);
}

static void finish_knot(prc_scale *scale, prc_knot *knot)
{
    const double mass = knot->through - knot->below;
    knot->place = place_of(scale, knot->value);
    knot->lower = knot->score = gsl_cdf_ugaussian_Pinv(knot->below);
    knot->upper = gsl_cdf_ugaussian_Pinv(knot->through);
    scale->discrete &= mass > 0;
    if (mass > 0) {
        knot->score =
            (gsl_ran_ugaussian_pdf(knot->lower) - gsl_ran_ugaussian_pdf(knot->upper)) / mass;
        scale->reliability -= mass + edge_moment(knot->lower) - edge_moment(knot->upper) -
                              mass * knot->score * knot->score;
    }
}

bool prc_scale_finish(prc_scale *scale)
{
    scale->discrete = scale->count > 0;
    scale->reliability = 1;
    for (int k = 0; k < scale->count; k++) {
        prc_knot *knot = &scale->knots[k];
        if (!(knot->below >= 0 && knot->through <= 1 && knot->below <= knot->through)) {
            return false;
        }
        finish_knot(scale, knot);
    }
    if (!is_distribution(scale) || scale->count == 0) {
        return is_distribution(scale);
    }
    prc_knot *first = scale->knots, *last = first + scale->count - 1;
    for (prc_knot *knot = first; knot < last; knot++) {
        const double rise =
            scale->discrete ? knot[1].score - knot->score : knot[1].lower - knot->upper;
        knot->slope = fmax(rise, LEAST_RISE) / (knot[1].place - knot->place);
        knot->log_slope = log(knot->slope);
    }
    const double overall = (last->score - first->score) / (last->place - first->place);
    scale->tail_slopes[0] = prc_knot_is_atom(first) ? overall : first->slope;
    scale->tail_slopes[1] = prc_knot_is_atom(last) ? overall : last[-1].slope;
    for (int side = 0; side < 2; side++) {
        scale->log_tail_slopes[side] = log(scale->tail_slopes[side]);
    }
    return true;
}

const prc_knot *prc_scale_knot(const prc_scale *scale, double value)
{
    const prc_knot *knot = scale->knots;
    if (scale->count == 0 || value < knot->value) {
        return NULL;
    }
    for (int left = scale->count; left > 1; left -= left / 2) {
        knot += knot[left / 2].value <= value ? left / 2 : 0;
    }
    return knot;
}

/* The normal score of a value that is no atom, after `knot`. Adds the log of its slope. */
static double interpolate(const prc_scale *scale, const prc_knot *knot, double place,
                          double *log_slope)
{
    if (knot && knot < scale->knots + scale->count - 1) {
        *log_slope += knot->log_slope;
        return (scale->discrete ? knot->score : knot->upper) + knot->slope * (place - knot->place);
    }
    const int side = knot != NULL;
    const prc_knot *end = side ? knot : scale->knots;
    const double excess = scale->tail_slopes[side] * fabs(place - end->place);
    const double growth = sqrt(1 + 2 * excess / TAIL_SCORE);
    *log_slope += scale->log_tail_slopes[side] - log(growth);
    return end->score + (side ? TAIL_SCORE : -TAIL_SCORE) * (growth - 1);
}

/* Whatever lies between zero and a floor is below the same limit. */
static bool is_under_floor(const prc_scale *scale, double value)
{
    return !scale->discrete && prc_knot_is_atom(scale->knots) && value >= 0 &&
           value < scale->knots->value;
}

double prc_scale_score(const prc_scale *scale, double value, double *log_jacobian)
{
    const double place = place_of(scale, value), share = scale->reliability;
    double log_slope = scale->log_floor == 0       ? 0
                       : value >= scale->log_floor ? -place
                                                   : -log(scale->log_floor);
    if (scale->count == 0) {
        *log_jacobian += log_slope;
        return place;
    }
    const bool floored = is_under_floor(scale, value);
    const prc_knot *knot = floored ? scale->knots : prc_scale_knot(scale, value);
    const bool atom = floored || (knot && knot->value == value && prc_knot_is_atom(knot));
    const double score = atom ? knot->score : interpolate(scale, knot, place, &log_slope);
    if (atom || scale->discrete) {
        knot = knot ? knot : scale->knots;
        *log_jacobian += log((knot->through - knot->below) * sqrt(2 * M_PI / share)) +
                         knot->score * knot->score / share / 2;
    } else if (share < 1) {
        const double z = fmin(fabs(score), CORRECTED_SCORE);
        *log_jacobian += log_slope + (z * z * prc_scale_noise(scale) - log(share)) / 2;
    } else {
        *log_jacobian += log_slope;
    }
    return score / share;
}

double prc_scale_cut(const prc_scale *scale, double value)
{
    const double place = place_of(scale, value);
    if (scale->count == 0) {
        return place;
    }
    const prc_knot *knot = prc_scale_knot(scale, value);
    if (!knot && prc_knot_is_atom(scale->knots)) {
        return -INFINITY;
    }
    const bool flat = knot && (scale->discrete || knot->value == value || isinf(knot->upper));
    return flat ? knot->upper : interpolate(scale, knot, place, &(double){0});
}

double prc_scale_value(const prc_scale *scale, double normal)
{
    double place = normal;
    if (scale->count > 0) {
        const prc_knot *knot = scale->knots, *last = knot + scale->count - 1;
        while (knot < last && knot[1].lower <= normal) {
            knot++;
        }
        const int side = normal > knot->upper;
        if (!side && normal >= knot->lower) {
            return knot->value;
        }
        if (side && knot < last) {
            place = knot->place + (normal - knot->upper) / knot->slope;
        } else {
            const double gap = normal - knot->score;
            place = knot->place + gap * (1 + fabs(gap) / TAIL_SCORE / 2) / scale->tail_slopes[side];
        }
    }
    return scale->log_floor > 0 ? exp(place) : place;
}
