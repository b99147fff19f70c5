/* Reading the table until no doubt is left, so that one refusal can name them all. */
#include <stdlib.h>
#include <string.h>

#include "analysis/effects.h"
#include "analysis/verbs.h"
#include "base/phrase.h"
#include "table/doubts.h"

/* Each doubt takes one more reading. */
enum { MOST_DOUBTS = 24 };

/* `kept` owns the lists that grow. */
static void apply(prc_remedy remedy, prc_table_options *options, precisio_value *kept)
{
    const struct {
        const char *name;
        const precisio_value **list;
    } lists[] = {{"na", &options->na},         {"drop", &options->drop},
                 {"keep", &options->keep},     {"adjust", &options->adjust},
                 {"where", &options->where},   {"continuous", &options->continuous},
                 {"long", &options->long_form}};
    for (size_t k = 0; k < sizeof lists / sizeof *lists; k++) {
        if (strcmp(lists[k].name, remedy.option) == 0) {
            const precisio_value *before = *lists[k].list;
            precisio_value *list =
                prc_value_add_texts(kept, NULL, before ? before->count : 0,
                                    before ? (const char *const *)before->texts : NULL);
            prc_value_append_text(list, remedy.value);
            *lists[k].list = list;
        }
    }
    options->transpose |= strcmp(remedy.option, "transpose") == 0;
}

static void forget_notes(precisio_value *notes, size_t count)
{
    while (notes && notes->count > count) {
        free(notes->texts[--notes->count]);
        notes->shape[0] = notes->count;
    }
}

/* The messages one after another; or, if they would not fit, as many as do. */
static void explain(prc_context *context, prc_pool *pool, const precisio_value *doubts)
{
    size_t rows;
    const double *numbers = precisio_get_numbers(doubts, "doubt", &rows);
    const char *const *messages = precisio_get_texts(doubts, "message", NULL);
    const size_t room = sizeof context->error->message - 200; /* a file's name comes first */
    const int count = prc_doubts_count(doubts);
    const char *all = count > 1 ? prc_phrase(pool, "there are %d doubts.", count) : messages[0];
    bool whole = true;
    for (size_t k = 0; count > 1 && k < rows && whole; k++) {
        whole = k == 0 || strlen(all) + strlen(messages[k]) < room;
        if (whole && (k == 0 || numbers[k] != numbers[k - 1])) {
            all = prc_phrase(pool, "%s (%.0f) %s.", all, numbers[k], messages[k]);
        }
    }
    prc_explain(context, "%s%s", all, whole ? "" : " `inspect` lists the rest.");
}

precisio_status prc_analysis_read(prc_analysis *analysis, prc_observing *observing)
{
    precisio_status status = PRECISIO_BAD_INPUT;
    prc_context *context = analysis->context;
    if (!analysis->input) {
        return PRC_REFUSE(context, "no table was given");
    }
    prc_table_options options = analysis->settings->table;
    precisio_value *kept = precisio_value_new(PRECISIO_LIST);
    precisio_value *doubts = precisio_value_add(kept, NULL, PRECISIO_TABLE, 0, NULL);
    const size_t notes = context->notes ? context->notes->count : 0;
    observing->doubts = doubts;
    observing->maps = prc_settings_maps(analysis->settings);
    for (int count = 0; doubts && !kept->failed; count++) {
        const size_t row = doubts->count ? doubts->items[0]->count : 0;
        forget_notes(context->notes, notes);
        observing->description = precisio_value_add(kept, NULL, PRECISIO_RECORD, 0, NULL);
        status = prc_dataset_prepare(context, analysis->pool, analysis->input, &options, observing,
                                     &analysis->dataset);
        if (status != PRECISIO_BAD_INPUT || kept->failed) {
            break;
        }
        if (count > 0 && prc_doubts_count(doubts) == count) {
            prc_doubts_add(doubts, (prc_doubt){.message = context->error->message});
        }
        const char *const *names = precisio_get_texts(doubts, "option", NULL);
        if (kept->failed || !names || !names[row] || count == MOST_DOUBTS) {
            break;
        }
        apply((prc_remedy){names[row], precisio_get_texts(doubts, "value", NULL)[row]}, &options,
              kept);
        observing->only_reads = true;
    }
    if (!kept || kept->failed) {
        status = PRC_NO_MEMORY(context);
    } else if (status == PRECISIO_OK || status == PRECISIO_BAD_INPUT) {
        for (size_t k = 0; k < observing->description->count; k++) {
            const precisio_value *table = observing->description->items[k];
            precisio_value_add_copy(analysis->result, table->name, table);
        }
        if (prc_doubts_count(doubts) > 0) {
            precisio_value_add_copy(analysis->result, "doubts", doubts);
            explain(context, analysis->pool, doubts);
            status = PRECISIO_BAD_INPUT;
        }
    }
    precisio_value_free(kept);
    return analysis->result->failed || analysis->pool->failed ? PRC_NO_MEMORY(context) : status;
}
