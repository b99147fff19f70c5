/* The limits that a container or a cluster's scheduler sets through Linux's control groups. */
#ifndef PRC_CGROUP_H
#define PRC_CGROUP_H

/* Each is infinite where there is none. */
typedef struct prc_cgroup_limits {
    double processors, bytes;
} prc_cgroup_limits;

/* `membership` is /proc/self/cgroup and `mount` is /sys/fs/cgroup, other than in tests. */
prc_cgroup_limits prc_cgroup_read(const char *membership, const char *mount);

#endif
