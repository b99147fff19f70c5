/* The order in which a sparse sweep visits its columns, and on how many threads. */
#include <math.h>
#include <stdatomic.h>

#include "base/threads.h"
#include "sampler/phases.h"
#include "sampler/scan.h"

/* The scans of a sweep: one or, where columns can be open at once, one for each piece of a phase.
 */
typedef struct crew {
    prc_chain *chain;
    const prc_workspace *work;
    int size;
    void *shared[PRECISIO_MAX_GROUPS];
    prc_scan scans[PRC_PIECES];
    /* The rest is for several scans. */
    prc_random randoms[PRC_PIECES];
    prc_phases phases;
    int *order;
    uint64_t *planning;
    int edges;                     /* before the sweep */
    atomic_int gained[PRC_PHASES]; /* since */
} crew;

static void bind_crew(crew *c, const prc_chain *chain, prc_arena *arena)
{
    const prc_likelihood *likelihood = prc_likelihood_of(chain);
    c->size = likelihood->parallel ? PRC_PIECES : 1;
    for (int g = 0; g < chain->groups; g++) {
        c->shared[g] = likelihood->bind(&chain->lanes[g], arena);
    }
    for (prc_scan *s = c->scans; s < c->scans + c->size; s++) {
        prc_scan_bind(s, chain, c->shared, arena);
    }
    c->order = PRC_TAKE(arena, int, chain->p);
    c->planning = PRC_TAKE(arena, uint64_t, 2 * chain->p);
}

size_t prc_sparse_work_size(const prc_chain *chain)
{
    prc_arena arena = {0};
    prc_arena_take(&arena, 1, sizeof(crew));
    bind_crew(&(crew){0}, chain, &arena);
    return arena.used;
}

static void start_pieces(crew *c, const prc_sparse *prior)
{
    prc_chain *chain = c->chain;
    const uint64_t seed = (uint64_t)ldexp(prc_random_uniform(&chain->random), 63);
    if (c->phases.count == 0) {
        prc_phases_plan(&chain->layout, c->planning, c->order, &c->phases);
    }
    for (int k = 0; k < c->size; k++) {
        prc_random_seed(&c->randoms[k], prc_seed_branch(seed, (uint64_t)k));
        prc_scan_start(&c->scans[k], prior, &c->randoms[k]);
    }
}

/* The prior's count of edges leaves out what the other pieces of the phase change. */
static precisio_status visit_piece(prc_context *context, void *shared, int index)
{
    (void)context;
    crew *c = shared;
    const prc_piece *piece = &c->phases.pieces[index];
    prc_scan *s = &c->scans[piece->place];
    int before = c->edges;
    for (int phase = 0; phase < piece->phase; phase++) {
        before += atomic_load(&c->gained[phase]);
    }
    s->edges = before;
    s->signs = c->work->tallying;
    for (int k = piece->first; k < piece->end; k++) {
        prc_scan_column(c->chain, c->work, s, c->order[k]);
    }
    atomic_fetch_add(&c->gained[piece->phase], s->edges - before);
    return PRECISIO_OK;
}

static precisio_status visit_columns(prc_context *context, crew *c)
{
    precisio_status status = PRECISIO_OK;
    prc_scan *s = c->scans;
    c->edges = 0;
    for (int j = 0; j < s->p; j++) {
        c->edges += s->prior->labelling.degree[j];
    }
    s->edges = c->edges /= 2;
    s->signs = c->work->tallying;
    if (c->size > 1) {
        for (int phase = 0; phase < PRC_PHASES; phase++) {
            atomic_store(&c->gained[phase], 0);
        }
        return prc_parallel_phases(context, c->phases.count, c->phases.after, visit_piece, c,
                                   c->work->fraction, c->work->fraction);
    }
    for (int j = 0; j < s->p && status == PRECISIO_OK; j++) {
        prc_scan_column(c->chain, c->work, s, j);
        status = prc_chain_heed(context, c->work, j);
    }
    return status;
}

precisio_status prc_sparse_sweep(prc_context *context, prc_chain *chain, prc_workspace *work,
                                 const prc_sparse *prior)
{
    prc_arena arena = {work->own, 0};
    crew *c = PRC_TAKE(&arena, crew, 1);
    prc_scan *s = c->scans;
    if (!c->chain) {
        c->chain = chain;
        bind_crew(c, chain, &arena);
    }
    if (c->size > 1) {
        start_pieces(c, prior);
    } else {
        prc_scan_start(s, prior, &chain->random);
    }
    precisio_status status = prc_chain_refresh(context, chain, work);
    for (int g = 0; g < chain->groups && status == PRECISIO_OK; g++) {
        const int first = g * prc_padded(chain->p);
        s->likelihood->begin(c->shared[g], chain, work, g,
                             (prc_scales){prior->unit + first, prior->diagonal_rate + first});
    }
    c->work = work;
    status = status == PRECISIO_OK ? visit_columns(context, c) : status;
    if (status == PRECISIO_OK) {
        prc_scan_pairs(s, chain, work);
    }
    return status;
}
