/* The files are as the kernel's cgroup-v1 and cgroup-v2 pages describe them. */
#include "base/platform/cgroup.h"
#include "base/platform/files.h"
#include "support/scratch.h"

static void make(const char *folder)
{
    assert_true(prc_directory_make(PRC_ANYWHERE, folder));
}

static void assert_limits(const char *membership, double processors, double bytes)
{
    scratch_put("membership", membership);
    const prc_cgroup_limits limits = prc_cgroup_read("membership", ".");
    assert_between(limits.processors, processors, processors);
    assert_between(limits.bytes, bytes, bytes);
}

TEST(version_2_takes_the_least_limit_up_the_tree)
{
    scratch_enter();
    make("job");
    make("job/step");
    scratch_put("job/step/cpu.max", "max 100000\n");
    scratch_put("job/step/memory.max", "max\n");
    assert_limits("0::/job/step\n", INFINITY, INFINITY);
    scratch_put("job/cpu.max", "150000 100000\n");
    scratch_put("job/memory.max", "8000000000\n");
    assert_limits("0::/job/step\n", 1.5, 8e9);
    scratch_put("job/step/memory.max", "5000000000\n");
    assert_limits("0::/job/step\n", 1.5, 5e9);
    assert_limits("0::/\n", INFINITY, INFINITY);
}

TEST(version_1_in_a_container_that_sees_its_group_at_the_top)
{
    const char *membership = "5:memory:/docker/f00\n4:cpu,cpuacct:/docker/f00\n1:name=systemd:/\n";
    scratch_enter();
    make("memory");
    make("cpu,cpuacct");
    scratch_put("memory/memory.limit_in_bytes", "2000000\n");
    scratch_put("cpu,cpuacct/cpu.cfs_period_us", "50000\n");
    scratch_put("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_limits(membership, INFINITY, 2e6);
    scratch_put("cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
    assert_limits(membership, 4, 2e6);
}

TEST(no_groups_mean_no_limits)
{
    scratch_enter();
    assert_true(isinf(prc_cgroup_read("absent", ".").bytes));
    assert_limits("nonsense\n:\n\n", INFINITY, INFINITY);
}

RUN_TESTS(CASE(version_2_takes_the_least_limit_up_the_tree),
          CASE(version_1_in_a_container_that_sees_its_group_at_the_top),
          CASE(no_groups_mean_no_limits))
