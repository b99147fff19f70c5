/* The verb `inspect`: how the table would be read, with no fit. */
#include "analysis/verbs.h"
#include "base/phrase.h"
#include "table/doubts.h"

/* Gives each column the number of the first doubt that concerns it. */
static void mark_columns(prc_pool *pool, precisio_value *columns, const precisio_value *doubts)
{
    size_t count, rows;
    const char *const *names = precisio_get_texts(columns, "name", &count);
    const char *const *lists = precisio_get_texts(doubts, "columns", &rows), *name;
    const prc_lookup lookup = prc_lookup_make(pool, names, (int)count);
    precisio_value *marks = prc_value_add_vector(columns, "doubt", PRECISIO_INTEGERS, count, NULL);
    for (size_t j = 0; marks && j < count; j++) {
        marks->numbers[j] = NAN;
    }
    for (size_t k = rows; marks && k-- > 0;) {
        for (const char *list = lists[k]; list && *list;) {
            const int j = prc_lookup_next(pool, &lookup, &list, &name);
            if (j >= 0) {
                marks->numbers[j] = doubts->items[0]->numbers[k];
            }
        }
    }
}

precisio_status prc_verb_inspect(prc_analysis *analysis)
{
    prc_context *context = analysis->context;
    const prc_dataset *dataset = &analysis->dataset;
    precisio_value *result = analysis->result, *summary = prc_result_summary(result);
    const precisio_status status =
        prc_analysis_read(analysis, &(prc_observing){.only_reads = true});
    const int count = prc_doubts_count(precisio_value_get(result, "doubts"));
    if (status != PRECISIO_OK && count == 0) {
        return status;
    }
    precisio_value *doubts = prc_value_branch(result, "doubts", PRECISIO_TABLE);
    prc_table_column(doubts, "doubt", PRECISIO_INTEGERS);
    for (const char *const *name =
             (const char *const[]){"message", "columns", "option", "value", NULL};
         *name; name++) {
        prc_table_column(doubts, *name, PRECISIO_TEXTS);
    }
    precisio_value_add_number(summary, "doubts", PRECISIO_INTEGERS, count);
    if (count > 0) {
        precisio_value_add_text(summary, "refusal", context->error->message);
        mark_columns(analysis->pool, precisio_value_get(result, "columns"), doubts);
        prc_finding(context, "A fit would refuse the table, for %d doubt%s.", count,
                    prc_plural((size_t)count));
    }
    if (dataset->p > 0) {
        prc_result_add_dataset(result, dataset);
        prc_finding(context, "%s would use %d rows and %d variables%s.",
                    count > 0 ? "With the first remedy of each, it" : "A fit", dataset->table_rows,
                    dataset->p,
                    dataset->group_count > 1
                        ? prc_phrase(analysis->pool, ", in %d groups", dataset->group_count)
                        : "");
    }
    return PRC_CHECK(context, analysis->pool);
}
