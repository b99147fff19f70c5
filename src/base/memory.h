/* Two ways to own memory: a pool that frees all at once, and an arena that lays arrays out in one
 * block so that the block can be moved. */
#ifndef PRC_MEMORY_H
#define PRC_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#define PRC_ALIGNMENT 64

/* Start from {0}. After a failure every later request fails too, so check `failed` once. */
typedef struct prc_pool {
    struct prc_block *last;
    bool failed;
} prc_pool;

/* Zeroed and aligned memory, or NULL. */
void *prc_pool_take(prc_pool *pool, size_t count, size_t size);
void *prc_pool_copy(prc_pool *pool, const void *source, size_t count, size_t size);
void prc_pool_free(prc_pool *pool);

#define PRC_NEW(pool, type, count) ((type *)prc_pool_take(pool, (size_t)(count), sizeof(type)))

/* A `bind` function points a struct's arrays into an arena. Run it on {0} to measure, call
 * prc_arena_allocate, then run it again. */
typedef struct prc_arena {
    char *base;
    size_t used;
} prc_arena;

void *prc_arena_take(prc_arena *arena, size_t count, size_t size);
bool prc_arena_allocate(prc_arena *arena, prc_pool *pool);

#define PRC_TAKE(arena, type, count) ((type *)prc_arena_take(arena, (size_t)(count), sizeof(type)))

#endif
