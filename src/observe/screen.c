#include "observe/screen.h"

#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/threads.h"

/* The sources that pass over the targets together. A job has several such blocks and all targets,
 * so there are only so many jobs. */
enum { BLOCK = 128, FEWEST_BLOCKS = 8, MOST_JOBS = 16 };

typedef struct part {
    int rows, depth;
    float freedom;
    int8_t *sources, *targets; /* the latter in panels */
    float *source_units, *target_units;
} part;

struct prc_screen {
    size_t mark; /* the complement of its size, where a chain has its size */
    int p, count;
    int first, blocks; /* of its sources */
    bool uneven;
    part *parts;
    int *partners; /* PRC_MOST_PARTNERS for each source, best first */
};

typedef struct ranking {
    float scores[PRC_MOST_PARTNERS];
} ranking;

/* A block of sources, against one panel at a time. */
typedef struct tile {
    float products[BLOCK][PRC_PANEL], squares[BLOCK][PRC_PANEL], sums[BLOCK][PRC_PANEL];
    ranking best[BLOCK];
    int *partners;
    int first, p;
} tile;

static void keep(tile *t, int j, int target, float score)
{
    float *scores = t->best[j].scores;
    int *partners = t->partners + j * PRC_MOST_PARTNERS, place = PRC_MOST_PARTNERS - 1;
    if (score > scores[place] && target < t->p && target != t->first + j) {
        for (; place > 0 && scores[place - 1] < score; place--) {
            scores[place] = scores[place - 1];
            partners[place] = partners[place - 1];
        }
        scores[place] = score;
        partners[place] = target;
    }
}

#define PRC_SIMD_SOURCE "observe/screen.inc"
#include "base/simd_each.h"

static int blocks_of(int p)
{
    return (p + BLOCK - 1) / BLOCK;
}

/* `sizes` has the parts' sizes, and may be the screen's own. */
static void bind_screen(prc_screen *s, const part *sizes, prc_arena *arena)
{
    const size_t sources = (size_t)s->blocks * BLOCK, targets = (size_t)blocks_of(s->p) * BLOCK;
    prc_arena_take(arena, 1, sizeof *s);
    s->parts = PRC_TAKE(arena, part, s->count);
    sizes = sizes ? sizes : s->parts;
    for (int g = 0; g < s->count; g++) {
        part own = sizes[g];
        own.sources = PRC_TAKE(arena, int8_t, sources * own.depth);
        own.targets = PRC_TAKE(arena, int8_t, targets * own.depth);
        own.source_units = PRC_TAKE(arena, float, sources);
        own.target_units = PRC_TAKE(arena, float, targets);
        if (s->parts) {
            s->parts[g] = own;
        }
    }
    s->partners = PRC_TAKE(arena, int, sources *PRC_MOST_PARTNERS);
}

static prc_screen *allocate(prc_pool *pool, prc_screen head, const part *sizes)
{
    prc_arena arena = {0};
    bind_screen(&head, sizes, &arena);
    head.mark = ~arena.used;
    if (!prc_arena_allocate(&arena, pool)) {
        return NULL;
    }
    prc_screen *made = memcpy(arena.base, &head, sizeof head);
    bind_screen(made, sizes, &arena);
    return made;
}

prc_screen *prc_screen_new(prc_pool *pool, int p, int count, const prc_screen_part *parts,
                           bool uneven)
{
    part *sizes = PRC_NEW(pool, part, count);
    for (int g = 0; sizes && g < count; g++) {
        sizes[g] = (part){parts[g].rows, (parts[g].rows + PRC_RUN - 1) / PRC_RUN * PRC_RUN,
                          .freedom = (float)parts[g].freedom};
    }
    const prc_screen head = {.p = p, .count = count, .blocks = blocks_of(p), .uneven = uneven};
    return sizes ? allocate(pool, head, sizes) : NULL;
}

void prc_screen_set_source(prc_screen *screen, int g, int j, const double *column)
{
    const part *own = &screen->parts[g];
    own->source_units[j] =
        sqrtf(own->freedom) *
        prc_bytes_round(own->rows, column, own->sources + (size_t)j * own->depth);
}

void prc_screen_set_target(prc_screen *screen, int g, int j, const double *column)
{
    const part *own = &screen->parts[g];
    const int place = j % PRC_PANEL;
    own->target_units[j] = prc_bytes_round_into(own->rows, column, place,
                                                own->targets + (size_t)(j - place) * own->depth);
}

/* One part's sources need no units, which would not change their rankings. */
static void screen_panel(const prc_screen *s, const prc_byte_vectors *sources, size_t first,
                         tile *t)
{
    float freedom = 0, ones[PRC_PANEL];
    for (const part *own = s->parts; own < s->parts + s->count; own++) {
        prc_bytes_multiply(sources++, own->targets + first * own->depth, *t->products);
        if (s->count == 1) {
            PRC_SIMD_PICK(offer)(t, own->target_units + first, (int)first);
            return;
        }
        PRC_SIMD_PICK(add_part)
        (t, own->source_units + t->first - s->first, own->target_units + first,
         sqrtf(own->freedom));
        freedom += own->freedom;
    }
    for (int k = 0; k < PRC_PANEL; k++) {
        ones[k] = 1;
    }
    PRC_SIMD_PICK(join_parts)(t, freedom, 2 * (float)(s->count - 1), s->uneven);
    PRC_SIMD_PICK(offer)(t, ones, (int)first);
}

static precisio_status screen_block(prc_context *context, void *shared, int index)
{
    precisio_status status;
    const prc_screen *s = shared;
    const size_t offset = (size_t)index * BLOCK;
    prc_pool pool = {0};
    tile *t = PRC_NEW(&pool, tile, 1);
    prc_byte_vectors *sources = PRC_NEW(&pool, prc_byte_vectors, s->count);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int g = 0; g < s->count; g++) {
        const size_t depth = (size_t)s->parts[g].depth;
        sources[g] = (prc_byte_vectors){BLOCK, (int)depth, s->parts[g].sources + offset * depth,
                                        PRC_NEW(&pool, float, (BLOCK + PRC_PANEL) * depth)};
        PRC_TRY(PRC_CHECK(context, &pool));
        prc_bytes_prepare(&sources[g]);
    }
    t->partners = s->partners + offset * PRC_MOST_PARTNERS;
    t->first = s->first + (int)offset;
    t->p = s->p;
    for (int e = 0; e < BLOCK * PRC_MOST_PARTNERS; e++) {
        t->best[e / PRC_MOST_PARTNERS].scores[e % PRC_MOST_PARTNERS] = -1;
        t->partners[e] = -1;
    }
    for (size_t first = 0; first < (size_t)s->p; first += PRC_PANEL) {
        screen_panel(s, sources, first, t);
    }
done:
    prc_pool_free(&pool);
    return status;
}

/* Some blocks of the sources, with all the targets. */
static prc_screen *cut_piece(prc_pool *pool, const prc_screen *whole, int block, int end)
{
    prc_screen head = *whole;
    head.first = block * BLOCK;
    head.blocks = end - block;
    prc_screen *piece = allocate(pool, head, whole->parts);
    const size_t first = (size_t)head.first, sources = (size_t)head.blocks * BLOCK;
    const size_t targets = (size_t)whole->blocks * BLOCK;
    for (int g = 0; piece && g < whole->count; g++) {
        const part *from = &whole->parts[g], *to = &piece->parts[g];
        memcpy(to->sources, from->sources + first * from->depth, sources * from->depth);
        memcpy(to->source_units, from->source_units + first, sources * sizeof(float));
        memcpy(to->targets, from->targets, targets * from->depth);
        memcpy(to->target_units, from->target_units, targets * sizeof(float));
        piece->partners[0] = head.p; /* until it has run */
    }
    return piece;
}

static precisio_status send_away(prc_context *context, const prc_screen *whole)
{
    precisio_status status;
    prc_pool pool = {0};
    precisio_job jobs[MOST_JOBS] = {{0}};
    const int count = (int)fmin(ceil((double)whole->blocks / FEWEST_BLOCKS), MOST_JOBS);
    for (int k = 0; k < count; k++) {
        prc_screen *piece =
            cut_piece(&pool, whole, whole->blocks * k / count, whole->blocks * (k + 1) / count);
        PRC_TRY(PRC_CHECK(context, &pool));
        jobs[k] = (precisio_job){piece, ~piece->mark};
    }
    PRC_TRY(context->host->execute(context->host->user, jobs, (size_t)count, context->error));
    for (int k = 0; k < count; k++) {
        prc_screen *piece = jobs[k].bytes;
        const bool intact = prc_screen_is_job(piece, jobs[k].size);
        if (intact) {
            bind_screen(piece, NULL, &(prc_arena){(char *)piece, 0});
        }
        if (!intact || piece->partners[0] == whole->p) {
            PRC_TRY(PRC_FAIL(context, "the executor returned a job that it had not run"));
        }
        memcpy(whole->partners + (size_t)piece->first * PRC_MOST_PARTNERS, piece->partners,
               (size_t)piece->blocks * BLOCK * PRC_MOST_PARTNERS * sizeof(int));
    }
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_screen_run(prc_context *context, prc_screen *screen, double from, double to)
{
    if (prc_sends_jobs(context)) {
        const precisio_status status = send_away(context, screen);
        return status == PRECISIO_OK ? prc_progress(context, to) : status;
    }
    return prc_parallel(context, screen->blocks, screen_block, screen, from, to);
}

int prc_screen_partner(const prc_screen *screen, int j, int rank)
{
    return screen->partners[(size_t)j * PRC_MOST_PARTNERS + rank];
}

bool prc_screen_is_job(const void *bytes, size_t size)
{
    return size >= sizeof(prc_screen) && ((const prc_screen *)bytes)->mark == ~size;
}

precisio_status prc_screen_resume(prc_context *context, prc_screen *piece)
{
    bind_screen(piece, NULL, &(prc_arena){(char *)piece, 0});
    return prc_parallel(context, piece->blocks, screen_block, piece, 0, 1);
}
