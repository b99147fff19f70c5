/* What a fit will take at its peak, known before its first long step. The counts are of doubles,
 * and were measured: bench/memory.R sets them beside the real peaks. */
#include "analysis/admit.h"

#include <math.h>

#include "analysis/effects.h"
#include "analysis/verbs.h"
#include "base/threads.h"

/* For each cell: the table's copies, those of a thread that shuffles it, and a latent cell's place
 * and value in a chain. */
static const double TABLE_COPIES = 3, SHUFFLED_COPIES = 2.5, LATENT_CELL = 1.7;
/* More of them, while a wide table's counts get their scores. */
static const double SCORED_COPIES = 2;

/* Square matrices for each group: of a chain, of a thread that runs one, of the posterior, and of
 * the estimate and the result, which come when the threads have gone. The blocks are found once. */
static const double CHAIN_MATRICES = 8, THREAD_MATRICES = 5, POSTERIOR_MATRICES = 12,
                    RESULT_MATRICES = 12, BLOCKS_MATRICES = 8;

/* For each variable and group: a chain's traces, and the result's tables and draws. */
static const double TRACES = 5200, RESULT_ROWS = 5000;
/* The same in a wide table: its products, a chain's state and sums, a thread's, and a kept draw
 * with its part of the result. */
static const double PRODUCTS = 250, WIDE_CHAIN = 85, WIDE_THREAD = 70, WIDE_DRAW = 4.6;

/* What a fit does with its table. */
typedef struct load {
    const prc_extent *extent;
    double chains;
    bool compares, estimates;
} load;

/* Otherwise the chains read only what the table has been reduced to. */
static bool chains_hold_rows(const prc_extent *extent)
{
    return extent->latent_cells > 0 && !(extent->wide && extent->counted);
}

static double cell_numbers(const load *fit, int threads)
{
    const double cells = (double)fit->extent->cells;
    const double latent = LATENT_CELL * (double)fit->extent->latent_cells;
    return cells * (TABLE_COPIES + SHUFFLED_COPIES * fit->compares * threads) +
           (chains_hold_rows(fit->extent) ? (cells + latent) * fit->chains
                                          : SCORED_COPIES * cells * fit->extent->counted + latent);
}

static double square_matrices(const load *fit, int threads)
{
    const double groups = fit->extent->groups;
    const double running = THREAD_MATRICES * fmin(fit->chains, threads) * groups;
    const double contrasts = fit->compares ? groups * (groups - 1) : 0;
    const double later =
        fit->estimates ? RESULT_MATRICES * groups + BLOCKS_MATRICES + contrasts : 0;
    return (CHAIN_MATRICES * fit->chains + POSTERIOR_MATRICES) * groups + fmax(running, later);
}

static double wide_numbers(const load *fit, int threads)
{
    const double chain = WIDE_CHAIN + WIDE_DRAW * prc_wide_draws_kept(fit->extent->p) +
                         PRODUCTS * chains_hold_rows(fit->extent);
    return (double)fit->extent->p * fit->extent->groups *
           (PRODUCTS + chain * fit->chains + WIDE_THREAD * fmin(fit->chains, threads));
}

static double exact_numbers(const load *fit, int threads)
{
    const double p = fit->extent->p;
    return p * fit->extent->groups * (TRACES * fit->chains + RESULT_ROWS) +
           p * p * square_matrices(fit, threads);
}

static double fit_bytes(const load *fit, int threads)
{
    const double pairs = (fit->extent->wide ? wide_numbers : exact_numbers)(fit, threads);
    return sizeof(double) * (pairs + cell_numbers(fit, threads));
}

/* Each thread draws a table, and fits it alone. */
static double studies_bytes(const load *fit, int threads)
{
    return threads * (fit_bytes(fit, 1) + sizeof(double) * (double)fit->extent->cells);
}

/* Threads give way before a job is refused. */
static precisio_status admit(prc_context *context, const load *fit,
                             double (*bytes)(const load *, int), const char *remedy)
{
    while (context->threads > 1 &&
           !prc_threads_fit(context->threads, bytes(fit, context->threads))) {
        context->threads--;
    }
    return prc_check_memory(context, bytes(fit, context->threads), remedy);
}

precisio_status prc_admit_fit(void *user, const prc_extent *extent)
{
    const prc_analysis *analysis = user;
    const prc_settings *settings = analysis->settings;
    if (!extent->wide && extent->p > PRECISIO_MAX_VARIABLES) {
        return PRC_REFUSE(analysis->context,
                          "the full posterior takes up to %d variables, not %d: choose fewer with "
                          "--top or --keep",
                          PRECISIO_MAX_VARIABLES, extent->p);
    }
    const load fit = {extent, (double)settings->chains, prc_settings_compare(settings),
                      settings->verb != PRC_SAMPLE};
    const bool by_rows = sizeof(double) * cell_numbers(&fit, 1) > fit_bytes(&fit, 1) / 2;
    return admit(analysis->context, &fit, fit_bytes,
                 by_rows ? "use fewer rows, variables or --chains"
                 : settings->exact
                     ? "keep fewer variables with --top, or leave out --exact"
                     : "keep fewer variables with --top or --keep, or use fewer --chains");
}

precisio_status prc_admit_studies(prc_context *context, const prc_extent *extent, int chains)
{
    return admit(context, &(load){extent, chains, extent->groups > 1, true}, studies_bytes,
                 "lower -n, or use fewer variables");
}
