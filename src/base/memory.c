#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct prc_block {
    struct prc_block *previous;
};

static size_t align_up(size_t size)
{
    return (size + PRC_ALIGNMENT - 1) / PRC_ALIGNMENT * PRC_ALIGNMENT;
}

void *prc_pool_take(prc_pool *pool, size_t count, size_t size)
{
    /* calloc leaves large blocks untouched until they are used, which aligned_alloc would not. */
    const size_t extra = sizeof(struct prc_block) + PRC_ALIGNMENT;
    struct prc_block *block = NULL;
    if (!pool->failed && (size == 0 || count <= (SIZE_MAX / 2 - extra) / size)) {
        block = calloc(1, count * size + extra);
    }
    if (!block) {
        pool->failed = true;
        return NULL;
    }
    block->previous = pool->last;
    pool->last = block;
    char *start = (char *)(block + 1);
    return start + (align_up((uintptr_t)start) - (uintptr_t)start);
}

void *prc_pool_copy(prc_pool *pool, const void *source, size_t count, size_t size)
{
    void *copy = prc_pool_take(pool, count, size);
    if (copy && count > 0) {
        memcpy(copy, source, count * size);
    }
    return copy;
}

void prc_pool_free(prc_pool *pool)
{
    while (pool->last) {
        struct prc_block *block = pool->last;
        pool->last = block->previous;
        free(block);
    }
    pool->failed = false;
}

void *prc_arena_take(prc_arena *arena, size_t count, size_t size)
{
    void *start = arena->base ? arena->base + arena->used : NULL;
    arena->used += align_up(count * size);
    return start;
}

bool prc_arena_allocate(prc_arena *arena, prc_pool *pool)
{
    *arena = (prc_arena){prc_pool_take(pool, arena->used, 1), 0};
    return arena->base != NULL;
}
