/* The proximal map rests on one fact (Hochbaum 2001; Chambolle and Darbon 2009): the conditions
 * whose solution lies above a level t are the set A that minimises
 *
 *     sum_{c in A} (the slope of c's own terms at t) + sum_{c in A, d not in A} b_cd.
 *
 * Cutting at zero, then at each part's pooled value, takes at most 2 C + 1 such minimum cuts. */
#include "solver/penalty.h"

#include <math.h>
#include <stdint.h>

enum { MOST = PRECISIO_MAX_GROUPS };

typedef uint64_t set; /* of conditions */
_Static_assert(MOST <= 64, "a set of conditions is one word");

#define ONE(c) ((set)1 << (c))
#define FOR_EACH(c, members)                                                                       \
    for (set rest_##c = (members), c; rest_##c && ((c) = __builtin_ctzll(rest_##c), true);         \
         rest_##c &= rest_##c - 1)

typedef struct entry {
    const prc_problem *problem;
    int at;
    const double *curvature;
    double *pull; /* with the slopes of the terms whose sign is settled */
    double *x;
} entry;

static double fuse(const entry *e, set c, set d)
{
    return prc_penalty_fuse(e->problem, e->at, (int)c, (int)d);
}

/* With one b for all pairs a cut costs by its size alone, so the lowest slopes make the best. */
static set cut_by_sorting(double b, set members, const double *slope)
{
    int order[MOST], count = 0;
    FOR_EACH(c, members)
    {
        int k = count++;
        for (; k > 0 && slope[order[k - 1]] > slope[c]; k--) {
            order[k] = order[k - 1];
        }
        order[k] = (int)c;
    }
    set best = 0, taken = 0;
    double least = 0, sum = 0;
    for (int k = 1; k <= count; k++) {
        taken |= ONE(order[k - 1]);
        sum += slope[order[k - 1]];
        const double cost = k < count ? sum + b * k * (count - k) : sum;
        if (cost < least) {
            least = cost;
            best = taken;
        }
    }
    return best;
}

/* Searches breadth first from the negative slopes. Returns the first positive slope that it
 * reaches, or -1. */
static int find_path(set members, const double *slope, double room[][MOST], int *from, set *reached)
{
    int queue[MOST], count = 0;
    *reached = 0;
    FOR_EACH(c, members)
    {
        if (slope[c] < 0) {
            from[c] = -1;
            queue[count++] = (int)c;
            *reached |= ONE(c);
        }
    }
    for (int k = 0; k < count; k++) {
        FOR_EACH(d, members & ~*reached)
        {
            if (room[queue[k]][d] > 0) {
                from[d] = queue[k];
                if (slope[d] > 0) {
                    return (int)d;
                }
                queue[count++] = (int)d;
                *reached |= ONE(d);
            }
        }
    }
    return -1;
}

/* Sends flow from negative slopes to positive ones until no path is left (Edmonds and Karp 1972).
 */
static set cut_by_flow(const entry *e, set members, double *slope)
{
    double room[MOST][MOST];
    int from[MOST];
    set reached;
    FOR_EACH(c, members)
    {
        FOR_EACH(d, members)
        {
            room[c][d] = c == d ? 0 : fuse(e, c, d);
        }
    }
    for (int end; (end = find_path(members, slope, room, from, &reached)) >= 0;) {
        double flow = slope[end];
        int start = end;
        for (; from[start] >= 0; start = from[start]) {
            flow = fmin(flow, room[from[start]][start]);
        }
        flow = fmin(flow, -slope[start]);
        for (int c = end; c != start; c = from[c]) {
            room[from[c]][c] -= flow;
            room[c][from[c]] += flow;
        }
        slope[start] += flow;
        slope[end] -= flow;
    }
    return reached;
}

static set cut(const entry *e, set members, double *slope)
{
    return e->problem->fuse_by_pair ? cut_by_flow(e, members, slope)
                                    : cut_by_sorting(fuse(e, 0, 1), members, slope);
}

/* Once two sets are known to lie in this order, the terms between them are linear. */
static void separate(entry *e, set upper, set lower)
{
    FOR_EACH(c, upper)
    {
        FOR_EACH(d, lower)
        {
            e->pull[c] -= fuse(e, c, d);
            e->pull[d] += fuse(e, c, d);
        }
    }
}

static void settle(entry *e, set members)
{
    double pull = 0, curvature = 0, slope[MOST];
    FOR_EACH(c, members)
    {
        pull += e->pull[c];
        curvature += e->curvature[c];
    }
    FOR_EACH(c, members)
    {
        e->x[c] = pull / curvature;
        slope[c] = e->curvature[c] * e->x[c] - e->pull[c];
    }
    const set upper = members & (members - 1) ? cut(e, members, slope) : 0;
    if (upper && upper != members) {
        separate(e, upper, members & ~upper);
        settle(e, upper);
        settle(e, members & ~upper);
    }
}

/* Settles the members whose solution has this sign, and returns the others. */
static set settle_side(entry *e, set members, double sign)
{
    double slope[MOST];
    bool pulled = false;
    FOR_EACH(c, members)
    {
        slope[c] = prc_penalty_lasso(e->problem, e->at, (int)c) - sign * e->pull[c];
        pulled |= slope[c] < 0;
    }
    const set side = pulled ? cut(e, members, slope) : 0, others = members & ~side;
    if (side) {
        separate(e, sign > 0 ? side : others, sign > 0 ? others : side);
        FOR_EACH(c, side)
        {
            e->pull[c] -= sign * prc_penalty_lasso(e->problem, e->at, (int)c);
        }
        settle(e, side);
    }
    return others;
}

void prc_penalty_minimise(const prc_problem *problem, int at, prc_quadratic *quadratic, double *x)
{
    entry e = {problem, at, quadratic->curvature, quadratic->pull, x};
    set all = 0;
    for (int c = 0; c < problem->conditions; c++) {
        all |= ONE(c);
        x[c] = 0;
    }
    settle_side(&e, settle_side(&e, all, 1), -1);
}

double prc_penalty_value(const prc_problem *problem, int at, const double *x)
{
    double sum = 0;
    for (int c = 0; c < problem->conditions; c++) {
        sum += x[c] == 0 ? 0 : prc_penalty_lasso(problem, at, c) * fabs(x[c]);
        for (int d = 0; d < c; d++) {
            sum += x[c] == x[d] ? 0 : prc_penalty_fuse(problem, at, c, d) * fabs(x[c] - x[d]);
        }
    }
    return sum;
}

void prc_penalty_enforce(const prc_problem *problem, int at, double *x)
{
    if (prc_penalty_value(problem, at, x) == INFINITY) {
        prc_quadratic q;
        for (int c = 0; c < problem->conditions; c++) {
            q.curvature[c] = 1e150 * prc_problem_weight(problem, c); /* drowns the finite weights */
            q.pull[c] = q.curvature[c] * x[c];
        }
        prc_penalty_minimise(problem, at, &q, x);
    }
}

double prc_penalty_slope(const prc_problem *problem, int at, const double *x, int c)
{
    double sum = x[c] == 0 ? 0 : copysign(prc_penalty_lasso(problem, at, c), x[c]);
    for (int d = 0; d < problem->conditions; d++) {
        sum += x[c] == x[d] ? 0 : copysign(prc_penalty_fuse(problem, at, c, d), x[c] - x[d]);
    }
    return sum;
}

double prc_penalty_advance(const prc_problem *problem, int at, const double *step, double length,
                           double *x)
{
    int first = -1, second = -1; /* the two that meet; the same one twice when it meets zero */
    for (int c = 0; c < problem->conditions; c++) {
        for (int d = 0; d <= c; d++) {
            const double gap = d < c ? x[c] - x[d] : x[c];
            const double closing = d < c ? step[d] - step[c] : -step[c];
            if (gap * closing > 0 && gap / closing <= length &&
                (d < c ? prc_penalty_fuse(problem, at, c, d) : prc_penalty_lasso(problem, at, c)) >
                    0) {
                length = gap / closing;
                first = c;
                second = d;
            }
        }
    }
    const double a = first < 0 ? NAN : x[first], b = first < 0 ? NAN : x[second];
    const double meeting = first == second || a == 0 || b == 0 ? 0 : a + length * step[first];
    for (int c = 0; c < problem->conditions; c++) {
        x[c] = x[c] == a || x[c] == b ? meeting : x[c] + length * step[c];
    }
    return length;
}
