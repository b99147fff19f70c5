#include "partition/linkage.h"

#include <math.h>

#include "base/matrix.h"
#include "fiedler/labels.h"

void prc_hierarchy_init(prc_pool *pool, int p, prc_hierarchy *hierarchy)
{
    hierarchy->branches = PRC_NEW(pool, prc_branch, 2 * p);
    hierarchy->leaves = PRC_NEW(pool, int, p);
    hierarchy->stack = PRC_NEW(pool, int, p);
    hierarchy->branch_of = PRC_NEW(pool, int, p);
}

const double *prc_closeness_roots(const prc_pairs *pairs, prc_linkage linkage)
{
    return linkage == PRC_LINK_PARTIAL ? pairs->partial : pairs->correlation;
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
static void join(prc_hierarchy *hierarchy, bool strongest, int count, double *closeness, int a,
                 int b, int index)
{
    int left = hierarchy->branch_of[a], right = hierarchy->branch_of[b];
    int size = hierarchy->branches[left].size + hierarchy->branches[right].size;
    double share = (double)hierarchy->branches[left].size / size;
    hierarchy->branches[index] = (prc_branch){left, right, 0, size, closeness[a * count + b]};
    hierarchy->branch_of[a] = index;
    hierarchy->branch_of[b] = -1;
    for (int other = 0; other < count; other++) {
        if (hierarchy->branch_of[other] < 0) {
            continue;
        }
        double x = closeness[a * count + other], y = closeness[b * count + other];
        closeness[a * count + other] = closeness[other * count + a] =
            strongest ? (x > y ? x : y) : share * x + (1 - share) * y;
    }
}

void prc_hierarchy_join(prc_hierarchy *hierarchy, bool strongest, int count, double *closeness)
{
    prc_branch *branches = hierarchy->branches;
    int *stack = hierarchy->stack;
    for (int a = 0; a < count; a++) {
        branches[a] = (prc_branch){-1, -1, 0, 1, INFINITY};
        hierarchy->branch_of[a] = a;
    }
    int depth = 0, open = 0;
    for (int index = count; index < 2 * count - 1;) {
        if (depth == 0) {
            stack[depth++] = open;
        }
        int previous = depth > 1 ? stack[depth - 2] : -1;
        int next = nearest(hierarchy, count, closeness, stack[depth - 1], previous);
        if (next == previous) {
            join(hierarchy, strongest, count, closeness, next, stack[depth - 1], index++);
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
        hierarchy->leaves[branches[a].first] = a;
    }
}

void prc_hierarchy_build(prc_hierarchy *hierarchy, const prc_pairs *pairs, prc_linkage linkage,
                         int count, const int *members, double *scratch)
{
    prc_gather(pairs->p, prc_closeness_roots(pairs, linkage), count, members, scratch);
    for (size_t e = 0; e < prc_square(count); e++) {
        scratch[e] *= scratch[e];
    }
    prc_hierarchy_join(hierarchy, linkage == PRC_LINK_STRONGEST, count, scratch);
    for (int a = 0; a < count; a++) {
        hierarchy->leaves[a] = members[hierarchy->leaves[a]];
    }
}

void prc_hierarchy_cut(prc_hierarchy *hierarchy, int count, int parts, int *label)
{
    const prc_branch *branches = hierarchy->branches;
    int *kept = hierarchy->stack;
    kept[0] = 2 * count - 2;
    for (int made = 1; made < parts; made++) {
        int loosest = 0;
        for (int k = 1; k < made; k++) {
            loosest = branches[kept[k]].closeness < branches[kept[loosest]].closeness ? k : loosest;
        }
        kept[made] = branches[kept[loosest]].right;
        kept[loosest] = branches[kept[loosest]].left;
    }
    for (int k = 0; k < parts; k++) {
        for (int a = 0; a < branches[kept[k]].size; a++) {
            label[hierarchy->leaves[branches[kept[k]].first + a]] = k;
        }
    }
}
