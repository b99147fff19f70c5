#include "memory/faults.h"

#include <errno.h>
#include <execinfo.h>
#include <unistd.h>

#include "support/check.h"

enum { MOST_FRAMES = 32, MOST_STACKS = 1 << 14, MOST_BLOCKS = 1 << 16, NONE = -1 };

static struct {
    bool watching;
    long count, failing; /* of allocations so far, and the one that is to fail */
    int stacks, blocks, depth;
    uintptr_t stack[MOST_STACKS];
    long first[MOST_STACKS];
    void *block[MOST_BLOCKS], *failed_at[MOST_FRAMES];
} watch;

static void note_stack(void)
{
    void *frames[MOST_FRAMES];
    uintptr_t hash = 0;
    for (int i = backtrace(frames, MOST_FRAMES); i-- > 0;) {
        hash = hash * 1000003 + (uintptr_t)frames[i];
    }
    for (int s = watch.stacks; s-- > 0;) {
        if (watch.stack[s] == hash) {
            return;
        }
    }
    assert_true(watch.stacks < MOST_STACKS);
    watch.stack[watch.stacks] = hash;
    watch.first[watch.stacks++] = watch.count;
}

static bool must_fail(void)
{
    if (!watch.watching) {
        return false;
    }
    if (watch.failing == NONE) {
        note_stack();
    } else if (watch.count == watch.failing) {
        watch.depth = backtrace(watch.failed_at, MOST_FRAMES);
        errno = ENOMEM;
    }
    return watch.count++ == watch.failing;
}

static void *remember(void *block)
{
    if (watch.watching && block) {
        assert_true(watch.blocks < MOST_BLOCKS);
        watch.block[watch.blocks++] = block;
    }
    return block;
}

static void forget(const void *block)
{
    for (int b = block ? watch.blocks : 0; b-- > 0;) {
        if (watch.block[b] == block) {
            watch.block[b] = watch.block[--watch.blocks];
            return;
        }
    }
}

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void real_free(void *block) __asm__("__real_free");
void *wrap_malloc(size_t size) __asm__("__wrap_malloc");
void *wrap_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *wrap_realloc(void *block, size_t size) __asm__("__wrap_realloc");
void wrap_free(void *block) __asm__("__wrap_free");

void *wrap_malloc(size_t size)
{
    return must_fail() ? NULL : remember(real_malloc(size));
}

void *wrap_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : remember(real_calloc(count, size));
}

void *wrap_realloc(void *block, size_t size)
{
    if (must_fail()) {
        return NULL;
    }
    forget(block);
    return remember(real_realloc(block, size));
}

void wrap_free(void *block)
{
    forget(block);
    real_free(block);
}

static precisio_status attempt(fault_action action, const void *argument, long failing)
{
    watch.count = watch.blocks = watch.depth = 0;
    watch.failing = failing;
    watch.watching = true;
    const precisio_status status = action(argument);
    watch.watching = false;
    return status;
}

void fail_each_allocation(const char *title, fault_action action, const void *argument)
{
    watch.stacks = 0;
    context.error->message[0] = '\0';
    assert_ok(attempt(action, argument, NONE));
    assert_int_equal(watch.blocks, 0);
    assert_true(watch.stacks > 0);
    for (int s = 0; s < watch.stacks; s++) {
        const precisio_status status = attempt(action, argument, watch.first[s]);
        if (status != PRECISIO_NO_MEMORY || watch.blocks > 0) {
            backtrace_symbols_fd(watch.failed_at, watch.depth, STDERR_FILENO);
            fail_msg("%s: with allocation %ld failing, the status is %d ('%s') and %d blocks leak",
                     title, watch.first[s], status, context.error->message, watch.blocks);
        }
    }
    print_message("%s: %d places\n", title, watch.stacks);
}
