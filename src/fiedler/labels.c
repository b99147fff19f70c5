#include "fiedler/labels.h"

#include <string.h>

#include "solver/components.h"

int prc_labels_members(int p, const int *label, int wanted, int *members)
{
    int count = 0;
    for (int i = 0; i < p; i++) {
        if (label[i] == wanted) {
            members[count++] = i;
        }
    }
    return count;
}

int prc_labels_sort(int p, int *label, int *work)
{
    int *first = work, *component = work + 2 * p + 1;
    prc_components_start(p, component);
    for (int i = p - 1; i >= 0; i--) {
        first[label[i]] = i;
    }
    for (int i = 0; i < p; i++) {
        prc_components_join(component, first[label[i]], i);
    }
    int count = prc_components_finish(p, component, work);
    memcpy(label, component, (size_t)p * sizeof *label);
    return count;
}

void prc_gather(int p, const double *matrix, int count, const int *members, double *part)
{
    for (int a = 0; a < count; a++) {
        const double *row = matrix + members[a] * p;
        for (int b = 0; b < count; b++) {
            part[a * count + b] = row[members[b]];
        }
    }
}

void prc_place(int count, const double *part, const int *members, int p, double *matrix)
{
    for (int a = 0; a < count; a++) {
        double *row = matrix + members[a] * p;
        for (int b = 0; b < count; b++) {
            row[members[b]] = part[a * count + b];
        }
    }
}
