/* The sentences about the blocks and modules. */
#include <math.h>

#include "analysis/blocks_survey.h"
#include "analysis/fiedler_prior.h"
#include "base/phrase.h"

enum { SIZES_SHOWN = 10 };
/* A smaller coupling would be printed as none. */
#define LEAST_SHOWN 0.0051

bool prc_survey_keeps_blocks(prc_survey *s, const int *label)
{
    const int p = s->blocks->problem.p, *block = s->blocks->choice->block;
    int *last = s->component;
    for (int i = 0; i < p; i++) {
        last[block[i]] = i;
    }
    for (int i = 0; i < p; i++) {
        if (label[i] != label[last[block[i]]]) {
            return false;
        }
    }
    return true;
}

/* Such as "12, 8 and 5 variables, and 3 single variables". */
static const char *phrase_sizes(prc_survey *s, int count, const int *label)
{
    int p = s->blocks->problem.p, joined = 0;
    while (joined < count &&
           (s->size[joined] = prc_labels_members(p, label, joined, s->component)) > 1) {
        joined++;
    }
    const char *text = "";
    if (joined > SIZES_SHOWN) {
        text = prc_phrase(&s->pool, "%d of %d to %d", joined, s->size[joined - 1], s->size[0]);
    }
    for (int b = 0; b < joined && joined <= SIZES_SHOWN; b++) {
        const char *before = b == 0 ? "" : b == joined - 1 ? " and " : ", ";
        text = prc_phrase(&s->pool, "%s%s%d", text, before, s->size[b]);
    }
    int singles = count - joined;
    if (joined == 0 || singles == 0) {
        return prc_phrase(&s->pool, "%s",
                          joined > 0 ? prc_phrase(&s->pool, "%s variables", text)
                                     : "single variables");
    }
    return prc_phrase(&s->pool, "%s variables, and %d single variable%s", text, singles,
                      prc_plural((size_t)singles));
}

/* What every claim on the blocks' dependence must add. */
static const char *proviso(const prc_survey *s)
{
    return s->blocks->analysis->given_factors ? ", given the hidden factors" : "";
}

/* The end of a sentence on parts that depend on one another. */
static const char *phrase_coupling(prc_survey *s, const int *label)
{
    prc_coupling between = prc_coupling_of(&s->dependence, label);
    if (fmin(between.bits, between.share) < LEAST_SHOWN) {
        return prc_phrase(&s->pool, "are coupled, but too weakly to measure%s", proviso(s));
    }
    return prc_phrase(&s->pool, "are coupled by %.2f bits, %.0f%% of all dependence%s",
                      between.bits, 100 * between.share, proviso(s));
}

static void state_forced(prc_survey *s)
{
    const prc_blocks *blocks = s->blocks;
    const char *sizes = phrase_sizes(s, blocks->count, blocks->part);
    if (blocks->count == 1) {
        prc_claim(s->context, "The one block asked for is forced.");
    } else if (prc_survey_keeps_blocks(s, blocks->part)) {
        prc_claim(s->context, "The %d blocks asked for (%s) are forced, by joining smaller ones%s.",
                  blocks->count, sizes, proviso(s));
    } else {
        prc_claim(s->context,
                  "The %d blocks asked for (%s) are forced, and not independent: they %s.",
                  blocks->count, sizes, phrase_coupling(s, blocks->part));
    }
}

static void state_choice(prc_survey *s)
{
    const prc_choice *choice = s->blocks->choice;
    const bool all_single = choice->count == choice->pairs.p;
    const char *sizes = phrase_sizes(s, choice->count, choice->block);
    const char *missed =
        prc_phrase(&s->pool, "correlation of up to %.2f between them could have been missed",
                   ceil(100 * s->independence.missed) / 100);
    if (choice->count == 1) {
        prc_claim(s->context, "Nothing is exactly independent: the data show one block%s.",
                  proviso(s));
    } else if (!s->independence.shown) {
        prc_claim(s->context, "There are too few rows to tell whether %s are independent%s: a %s.",
                  all_single ? "the variables"
                             : prc_phrase(&s->pool, "the %d blocks that the data suggest (%s)",
                                          choice->count, sizes),
                  proviso(s), missed);
    } else if (all_single) {
        prc_claim(
            s->context,
            "The data show no linear dependence%s: each variable is a block of its own. A %s.",
            proviso(s), missed);
    } else {
        prc_claim(s->context, "The data show %d independent blocks (%s)%s. A %s.", choice->count,
                  sizes, proviso(s), missed);
    }
}

static void state_modules(prc_survey *s)
{
    const prc_modules *modules = &s->modules;
    const prc_choice *choice = s->blocks->choice;
    if (modules->count == 1) {
        prc_claim(s->context, "The variables form one module.");
    } else if (modules->count > choice->count) {
        prc_claim(s->context, "The variables fall into %d modules (%s), %s %s.", modules->count,
                  phrase_sizes(s, modules->count, modules->label),
                  choice->count == 1 ? "which" : "of which those that share a block",
                  phrase_coupling(s, modules->label));
    }
}

static void state_delta(prc_survey *s)
{
    const prc_blocks *blocks = s->blocks;
    if (blocks->reported_count != blocks->count) {
        prc_claim(s->context,
                  "Under the given delta the estimate has %d block%s, not %d; the parts separate "
                  "from delta* = %.10g on.",
                  blocks->reported_count, prc_plural((size_t)blocks->reported_count), blocks->count,
                  prc_round_up(blocks->delta_star, 4));
    } else if (blocks->count > 1 && blocks->count < blocks->problem.p) {
        prc_finding(s->context,
                    "The Fiedler prior separates this partition from delta* = %.10g on. Its "
                    "posterior has other modes, which are not described here.",
                    prc_round_up(blocks->delta_star, 4));
    }
}

void prc_survey_add_findings(prc_survey *s)
{
    if (s->blocks->count != s->blocks->choice->count) {
        state_forced(s);
    }
    state_choice(s);
    if (!s->blocks->asked) {
        state_modules(s);
    }
    state_delta(s);
}
