/* Young's relation gives the best factor from the rate of convergence under a smaller one (Hageman
 * and Young 1981, chapter 9). It holds only roughly here, and a factor that is too large looks much
 * like one that is too small. So each step is a trial: one that does harm is undone, and the next
 * goes the other way. */
#include "solver/relaxation.h"

#include <math.h>

enum { MOST_SETBACKS = 6 };

/* One step changes 2 - factor by at most this ratio. */
static const double LONGEST_STEP = 3;

/* Rates are compared through these powers. Convergence slows by itself as the quick modes die, so a
 * rise is kept even if the rate is somewhat worse, and a fall only if it is clearly better. The
 * best factor has the rate factor - 1, and one that comes near that stays. */
static const double RISE_KEPT = 0.65, FALL_KEPT = 1.1, NEAR_BEST = 0.6;

static double best_factor(double factor, double rate)
{
    const double jacobi = pow(rate + factor - 1, 2) / (rate * factor * factor);
    return 2 / (1 + sqrt(1 - jacobi));
}

void prc_relaxation_tune(prc_relaxation *r, double move)
{
    /* A change of factor disturbs the moves, and the disturbance shrinks by 1 - gap in a sweep. The
     * sweeps count only once it is small beside the slow decay that they are to measure. */
    const double factor = r->factor, gap = 2 - factor;
    const bool on_trial = r->home > 0;
    const double faintness = r->home_rate < 1 ? log(gap / (1 - r->home_rate)) : 0;
    const int settling = (int)ceil(fmax(1, faintness) / gap) + (r->setbacks > 0);
    const int counted = (int)ceil(1.5 / gap) * (on_trial ? 1 + r->setbacks / 2 : 1 << r->setbacks);
    if (++r->sweeps == settling) {
        r->first_move = move;
    }
    if (r->sweeps < settling + counted) {
        return;
    }
    const double rate = pow(move / r->first_move, 1.0 / counted);
    const bool rising = r->home < factor;
    r->sweeps = 0;
    if (on_trial && !(rate < pow(r->home_rate, rising ? RISE_KEPT : FALL_KEPT))) {
        r->factor = r->home;
        r->falling = rising && r->home > 1;
        r->setbacks += r->setbacks < MOST_SETBACKS;
        r->home = 0;
        return;
    }
    r->home = 0;
    if (factor > 1 && (r->falling || !(rate < 1))) {
        r->factor = fmax(1, 2 - gap * LONGEST_STEP);
    } else if (rate < 1 && rate > pow(factor - 1, NEAR_BEST)) {
        r->factor = fmin(best_factor(factor, rate), 2 - gap / LONGEST_STEP);
    }
    if (r->factor != factor) {
        r->home = factor;
        r->home_rate = rate;
    }
}
