#include "solver/components.h"

#include <string.h>

void prc_components_start(int p, int *label)
{
    for (int i = 0; i < p; i++) {
        label[i] = i;
    }
}

/* A component's root is its first member. */
static int find_root(int *parent, int i)
{
    while (parent[i] != i) {
        i = parent[i] = parent[parent[i]];
    }
    return i;
}

void prc_components_join(int *label, int i, int j)
{
    const int a = find_root(label, i), b = find_root(label, j);
    label[a > b ? a : b] = a > b ? b : a;
}

int prc_components_finish(int p, int *label, int *work)
{
    int *size = work, *next = work + p, count = 0; /* next: the next label for each size */
    memset(work, 0, (2 * (size_t)p + 1) * sizeof *work);
    for (int i = 0; i < p; i++) {
        label[i] = find_root(label, i);
        size[label[i]]++;
    }
    for (int i = 0; i < p; i++) {
        next[size[i]]++;
    }
    for (int s = p; s > 0; s--) {
        const int of_this_size = next[s];
        next[s] = count;
        count += of_this_size;
    }
    for (int i = 0; i < p; i++) {
        label[i] = size[i] > 0 ? next[size[i]]++ : label[label[i]];
    }
    return count;
}
