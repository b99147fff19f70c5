#include "partition/linkage.h"

#include <math.h>

void prc_hierarchy_init(prc_pool *pool, int p, prc_hierarchy *hierarchy)
{
    hierarchy->branches = PRC_NEW(pool, prc_branch, 2 * p);
    hierarchy->leaves = PRC_NEW(pool, int, p);
    hierarchy->stack = PRC_NEW(pool, int, p);
    hierarchy->branch_of = PRC_NEW(pool, int, p);
}

double prc_closeness(const prc_pairs *pairs, prc_linkage linkage, int i, int j)
{
    const double *matrix = linkage == PRC_LINK_PARTIAL ? pairs->partial : pairs->correlation;
    return matrix[i * pairs->p + j] * matrix[i * pairs->p + j];
}

/* The open row closest to `row`. Ties go to `previous`, which keeps the chain from circling. */
static int nearest(const prc_hierarchy *hierarchy, int count, const double *closeness, int row,
                   int previous)
{
    int best = previous;
    for (int other = 0; other < count; other++) {
        if (other != row && hierarchy->branch_of[other] >= 0 &&
            (best < 0 || closeness[row * count + other] > closeness[row * count + best])) {
            best = other;
        }
    }
    return best;
}

/* Row a becomes the union, and row b is closed. */
static void join(prc_hierarchy *hierarchy, prc_linkage linkage, int count, double *closeness, int a,
                 int b, int index)
{
    int left = hierarchy->branch_of[a], right = hierarchy->branch_of[b];
    int size = hierarchy->branches[left].size + hierarchy->branches[right].size;
    double share = (double)hierarchy->branches[left].size / size;
    hierarchy->branches[index] = (prc_branch){left, right, 0, size, closeness[a * count + b]};
    hierarchy->branch_of[a] = index;
    hierarchy->branch_of[b] = -1;
    for (int other = 0; other < count; other++) {
        double x = closeness[a * count + other], y = closeness[b * count + other];
        closeness[a * count + other] = closeness[other * count + a] =
            linkage == PRC_LINK_STRONGEST ? fmax(x, y) : share * x + (1 - share) * y;
    }
}

void prc_hierarchy_build(prc_hierarchy *hierarchy, const prc_pairs *pairs, prc_linkage linkage,
                         int count, const int *members, double *scratch)
{
    prc_branch *branches = hierarchy->branches;
    int *stack = hierarchy->stack;
    for (int a = 0; a < count; a++) {
        branches[a] = (prc_branch){-1, -1, 0, 1, INFINITY};
        hierarchy->branch_of[a] = a;
        for (int b = 0; b < count; b++) {
            scratch[a * count + b] = prc_closeness(pairs, linkage, members[a], members[b]);
        }
    }
    int depth = 0, open = 0;
    for (int index = count; index < 2 * count - 1;) {
        if (depth == 0) {
            stack[depth++] = open;
        }
        int previous = depth > 1 ? stack[depth - 2] : -1;
        int next = nearest(hierarchy, count, scratch, stack[depth - 1], previous);
        if (next == previous) {
            join(hierarchy, linkage, count, scratch, next, stack[depth - 1], index++);
            open = next;
            depth -= 2;
        } else {
            stack[depth++] = next;
        }
    }
    for (int index = 2 * count - 2; index >= count; index--) {
        const prc_branch *branch = &branches[index];
        branches[branch->left].first = branch->first;
        branches[branch->right].first = branch->first + branches[branch->left].size;
    }
    for (int a = 0; a < count; a++) {
        hierarchy->leaves[branches[a].first] = members[a];
    }
}
