#include "partition/order.h"

#include <math.h>

/* A true chain is in order after a pass or two; more would only polish noise. */
#define MAX_PASSES 3
/* A smaller gain is rounding error. */
#define LEAST_GAIN 1e-6
/* Second neighbours seldom make up for first ones that are weaker by more than this. */
#define WITHIN_REACH 8.0

double prc_skip_correlation(const prc_pairs *pairs, int first, int middle, int last)
{
    const double *row = pairs->correlation + middle * pairs->p;
    double scale = (1 - row[first] * row[first]) * (1 - row[last] * row[last]);
    double covariance = pairs->correlation[first * pairs->p + last] - row[first] * row[last];
    return scale > 0 ? covariance / sqrt(scale) : 0;
}

static void reverse(int *order, int first, int last)
{
    for (; first < last; first++, last--) {
        int kept = order[first];
        order[first] = order[last];
        order[last] = kept;
    }
}

/* The information in the second neighbours across the step from order[a] to order[a + 1], for a
 * chain in which the stretch from `first` to `last` is read backwards. */
static double skips_across(const prc_pairs *pairs, int count, const int *order, int a, int first,
                           int last)
{
    int near[4];
    for (int t = 0; t < 4; t++) {
        int place = a - 1 + t;
        place = place >= first && place <= last ? first + last - place : place;
        near[t] = place >= 0 && place < count ? order[place] : -1;
    }
    double left = 1;
    for (int t = 0; t < 2; t++) {
        if (near[t] >= 0 && near[t + 2] >= 0) {
            double r = prc_skip_correlation(pairs, near[t], near[t + 1], near[t + 2]);
            left *= fmax(1 - r * r, 1e-12);
        }
    }
    return -0.5 * pairs->n * log(left);
}

static double skips_gain(const prc_pairs *pairs, int count, const int *order, int first, int last)
{
    return skips_across(pairs, count, order, first - 1, first, last) +
           skips_across(pairs, count, order, last, first, last) -
           skips_across(pairs, count, order, first - 1, 0, -1) -
           skips_across(pairs, count, order, last, 0, -1);
}

/* Reverses every stretch whose reversal strengthens the chain (2-opt). */
static bool untangle(const prc_pairs *pairs, int count, int *order, bool second_order)
{
    const double *weight = pairs->information;
    int p = pairs->p;
    bool changed = false;
    for (int first = 0; first < count - 1; first++) {
        for (int last = first + 1; last < count; last++) {
            double gain = 0;
            if (first > 0) {
                const double *before = weight + order[first - 1] * p;
                gain += before[order[last]] - before[order[first]];
            }
            if (last < count - 1) {
                gain += weight[order[first] * p + order[last + 1]] -
                        weight[order[last] * p + order[last + 1]];
            }
            if (second_order && gain > -WITHIN_REACH) {
                gain += skips_gain(pairs, count, order, first, last);
            }
            if (gain > LEAST_GAIN) {
                reverse(order, first, last);
                changed = true;
            }
        }
    }
    return changed;
}

/* The weight between two places, which is zero past the ends of the chain. */
static inline double between(const prc_pairs *pairs, int count, const int *order, int a, int b)
{
    bool inside = a >= 0 && a < count && b >= 0 && b < count;
    return inside ? pairs->information[order[a] * pairs->p + order[b]] : 0;
}

/* Moves a stretch, either way round, to the first gap where that strengthens the chain. */
static bool relocate(const prc_pairs *pairs, int count, int *order, int first, int last)
{
    double lifted = between(pairs, count, order, first - 1, last + 1) -
                    between(pairs, count, order, first - 1, first) -
                    between(pairs, count, order, last, last + 1);
    for (int gap = 0; gap <= count; gap++) {
        if (gap >= first && gap <= last + 1) {
            continue;
        }
        double forwards =
            between(pairs, count, order, first, gap - 1) + between(pairs, count, order, last, gap);
        double backwards =
            between(pairs, count, order, last, gap - 1) + between(pairs, count, order, first, gap);
        double best = forwards > backwards ? forwards : backwards;
        if (lifted + best > between(pairs, count, order, gap - 1, gap) + LEAST_GAIN) {
            if (forwards > backwards) {
                reverse(order, first, last);
            }
            reverse(order, gap < first ? gap : last + 1, gap < first ? first - 1 : gap - 1);
            reverse(order, gap < first ? gap : first, gap < first ? last : gap - 1);
            return true;
        }
    }
    return false;
}

int prc_order_weakest(const prc_pairs *pairs, int count, const int *order)
{
    int weakest = 0;
    for (int a = 1; a + 1 < count; a++) {
        if (between(pairs, count, order, a, a + 1) <
            between(pairs, count, order, weakest, weakest + 1)) {
            weakest = a;
        }
    }
    return weakest;
}

/* Pieces in the wrong order show as one weak step, which no single reversal need mend. */
static bool mend_weakest_step(const prc_pairs *pairs, int count, int *order)
{
    const int weakest = prc_order_weakest(pairs, count, order);
    for (int end = 0; end < count; end++) {
        if (end <= weakest ? relocate(pairs, count, order, end, weakest)
                           : relocate(pairs, count, order, weakest + 1, end)) {
            return true;
        }
    }
    return false;
}

/* Pieces of a chain. Each array has one element for each member. */
typedef struct pieces {
    int *far_end;   /* of the piece that a member ends; -1 for a member inside one */
    int *favourite; /* the end of another piece that it is closest to */
    int *neighbours[2];
} pieces;

static bool can_join(const pieces *all, int a, int b)
{
    return b >= 0 && b != a && all->far_end[b] >= 0 && all->far_end[a] != b;
}

static void join_strongest(const prc_pairs *pairs, int count, const int *members, pieces *all)
{
    int a = 0;
    double strongest = -1;
    for (int end = 0; end < count; end++) {
        const double *row = pairs->information + members[end] * pairs->p;
        int *favourite = &all->favourite[end];
        if (all->far_end[end] < 0) {
            continue;
        }
        if (!can_join(all, end, *favourite)) {
            double best = -1;
            for (int b = 0; b < count; b++) {
                if (row[members[b]] > best && can_join(all, end, b)) {
                    best = row[members[b]];
                    *favourite = b;
                }
            }
        }
        if (row[members[*favourite]] > strongest) {
            strongest = row[members[*favourite]];
            a = end;
        }
    }
    int b = all->favourite[a], far_a = all->far_end[a], far_b = all->far_end[b];
    all->neighbours[far_a != a][a] = b;
    all->neighbours[far_b != b][b] = a;
    all->far_end[a] = all->far_end[b] = -1;
    all->far_end[far_a] = far_b;
    all->far_end[far_b] = far_a;
}

void prc_order_chain(const prc_pairs *pairs, int count, const int *members, int *order)
{
    pieces all = {order + count, order + 2 * count, {order + 3 * count, order + 4 * count}};
    for (int a = 0; a < count; a++) {
        all.far_end[a] = a;
        all.favourite[a] = -1;
    }
    for (int joins = 1; joins < count; joins++) {
        join_strongest(pairs, count, members, &all);
    }
    int current = 0, previous = -1;
    while (all.far_end[current] < 0) {
        current++;
    }
    for (int place = 0; place < count; place++) {
        order[place] = members[current];
        int next = all.neighbours[all.neighbours[0][current] == previous][current];
        previous = current;
        current = next;
    }
    for (int pass = 0; pass < 2 * MAX_PASSES; pass++) {
        if (!untangle(pairs, count, order, false) && !mend_weakest_step(pairs, count, order)) {
            break;
        }
    }
}

void prc_order_refine(const prc_pairs *pairs, int count, int *order)
{
    for (int pass = 0; pass < MAX_PASSES && untangle(pairs, count, order, true); pass++) {
    }
}
