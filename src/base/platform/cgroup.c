/* Each line of the membership file is "number:controllers:path". Version 2 has one line, with no
 * controllers; version 1 mounts each set of controllers in a folder of that name. */
#include "base/platform/cgroup.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 4096 };

/* The first two numbers of a file. Infinity stands for "max", for -1 and for what is not there. */
static void read_limits(const char *folder, const char *name, double limits[2])
{
    char path[2 * PATH_SIZE], line[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    char *next = file ? fgets(line, sizeof line, file) : NULL;
    for (int i = 0; i < 2; i++) {
        const long long number = next ? strtoll(next, &next, 10) : 0;
        limits[i] = number > 0 ? (double)number : INFINITY;
    }
    if (file) {
        fclose(file);
    }
}

static void lower_to_group(prc_cgroup_limits *limits, const char *folder)
{
    double first[2], second[2];
    read_limits(folder, "memory.max", first);
    read_limits(folder, "memory.limit_in_bytes", second);
    limits->bytes = fmin(limits->bytes, fmin(first[0], second[0]));

    /* Time allowed in each period. With neither, the ratio is NaN, which fmin passes over. */
    read_limits(folder, "cpu.max", first);
    limits->processors = fmin(limits->processors, first[0] / first[1]);
    read_limits(folder, "cpu.cfs_quota_us", first);
    read_limits(folder, "cpu.cfs_period_us", second);
    limits->processors = fmin(limits->processors, first[0] / second[0]);
}

/* A group is bound by those above it too. A container may see its own group at the top. */
static void lower_to_ancestors(prc_cgroup_limits *limits, char *folder, size_t top)
{
    for (char *end = folder + strlen(folder); end; end = strrchr(folder + top, '/')) {
        *end = '\0';
        lower_to_group(limits, folder);
    }
}

prc_cgroup_limits prc_cgroup_read(const char *membership, const char *mount)
{
    prc_cgroup_limits limits = {INFINITY, INFINITY};
    FILE *file = fopen(membership, "r");
    if (!file) {
        return limits;
    }
    char line[PATH_SIZE], folder[PATH_SIZE];
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        const char *controllers = strchr(line, ':');
        const char *path = controllers ? strchr(++controllers, ':') : NULL;
        if (path && snprintf(folder, sizeof folder, "%s/%.*s%s", mount, (int)(path - controllers),
                             controllers, path + 1) < (int)sizeof folder) {
            lower_to_ancestors(&limits, folder, strlen(folder) - strlen(path + 1));
        }
    }
    fclose(file);
    return limits;
}
