/* What a result says of its hidden factors. */
#include <math.h>

#include "analysis/verbs.h"
#include "base/phrase.h"

/* The factors that the finding spells out. */
enum { MOST_NAMED = 3 };
/* A factor follows a label that explains this share of its variance. */
static const double FOLLOWED = 0.3;
/* It moves a variable whose tie to it has this size. */
static const double MOVED = 0.3;

typedef struct writer {
    const prc_dataset *dataset;
    const prc_hidden_factors *factors;
    precisio_value *result, *ties, *scores;
    prc_pool pool;
    int count, *rows; /* of all groups, in the table */
    double *values, *work;
} writer;

/* Adds a factor's rows, and returns its share of the variance, over all groups. */
static double add_ties(const writer *w, size_t factor)
{
    const prc_dataset *dataset = w->dataset;
    double share = 0;
    for (int g = 0; g < dataset->group_count; g++) {
        for (int j = 0; j < dataset->p; j++) {
            const double tie = w->factors->ties[g][factor * dataset->p + j];
            prc_table_number(w->ties, "factor", PRECISIO_INTEGERS, (double)factor + 1);
            prc_table_text(w->ties, "variable", dataset->names[j]);
            prc_table_number(w->ties, "tie", PRECISIO_NUMBERS, tie);
            prc_result_group_cell(w->ties, dataset, g);
            share += tie * tie / dataset->p * dataset->table_sizes[g] / dataset->table_rows;
        }
    }
    return share;
}

/* The variables whose tie, over all groups, has this sign. */
static int count_moved(const writer *w, size_t factor, double sign)
{
    const prc_dataset *dataset = w->dataset;
    int count = 0;
    for (int j = 0; j < dataset->p; j++) {
        double tie = 0;
        for (int g = 0; g < dataset->group_count; g++) {
            tie += w->factors->ties[g][factor * dataset->p + j] / dataset->group_count;
        }
        count += sign * tie >= MOVED;
    }
    return count;
}

static void add_strata(writer *w, size_t factor, const prc_label *label)
{
    static const char *const QUARTILES[] = {"lower", "median", "upper"};
    prc_stratum *strata;
    const int count = prc_label_strata(&w->pool, label, w->count, w->rows, w->values, &strata);
    for (int s = 0; s < count; s++) {
        precisio_value *table = prc_value_branch(w->result, "hidden_labels", PRECISIO_TABLE);
        prc_table_number(table, "factor", PRECISIO_INTEGERS, (double)factor + 1);
        prc_table_text(table, "label", label->name);
        prc_table_text(table, "level", strata[s].name);
        prc_table_number(table, "rows", PRECISIO_INTEGERS, strata[s].rows);
        for (int q = 0; q < 3; q++) {
            prc_table_number(table, QUARTILES[q], PRECISIO_NUMBERS, strata[s].quartiles[q]);
        }
    }
}

static void list_rows(writer *w, precisio_value *result)
{
    const prc_dataset *dataset = w->dataset;
    w->scores = prc_value_branch(result, "hidden_scores", PRECISIO_TABLE);
    for (int g = 0; g < dataset->group_count; g++) {
        for (int i = 0; i < dataset->groups[g].rows; i++) {
            if (prc_rows_is_missed(&dataset->rows[g], i)) {
                continue;
            }
            const int row = w->rows[w->count++] = dataset->rows[g].origin[i];
            prc_table_number(w->scores, "row", PRECISIO_INTEGERS, row + 1);
            prc_table_text(w->scores, "name", dataset->row_labels.names[row]);
            prc_result_group_cell(w->scores, dataset, g);
        }
    }
}

/* Adds a factor's column, and returns the label that explains the most of it, or NULL. */
static const char *add_scores(writer *w, size_t factor, double *explained)
{
    const prc_dataset *dataset = w->dataset;
    const prc_row_labels *labels = &dataset->row_labels;
    const char *name = prc_phrase(&w->pool, "factor_%zu", factor + 1);
    const prc_label *best = NULL;
    for (int g = 0, k = 0; g < dataset->group_count; g++) {
        const size_t rows = (size_t)dataset->groups[g].rows;
        for (size_t i = 0; i < rows; i++) {
            if (!prc_rows_is_missed(&dataset->rows[g], (int)i)) {
                prc_table_number(w->scores, name, PRECISIO_NUMBERS,
                                 w->values[k++] = w->factors->scores[g][factor * rows + i]);
            }
        }
    }
    for (const prc_label *label = labels->items; label < labels->items + labels->count; label++) {
        const double share = prc_label_explains(label, w->count, w->rows, w->values, w->work);
        if (!best || share > *explained) {
            best = label;
            *explained = share;
        }
    }
    if (best) {
        add_strata(w, factor, best);
    }
    return best ? best->name : NULL;
}

precisio_status prc_analysis_add_hidden(prc_analysis *analysis)
{
    precisio_status status;
    const prc_dataset *dataset = &analysis->dataset;
    precisio_value *summary = prc_result_summary(analysis->result);
    const int count = analysis->factors.count;
    if (count == 0) {
        return PRECISIO_OK;
    }
    writer w = {dataset, &analysis->factors, analysis->result,
                .ties = prc_value_branch(analysis->result, "hidden", PRECISIO_TABLE)};
    w.rows = PRC_NEW(&w.pool, int, dataset->rows ? dataset->table_rows : 0);
    w.values = PRC_NEW(&w.pool, double, dataset->rows ? dataset->table_rows : 0);
    w.work = PRC_NEW(&w.pool, double, 2 * dataset->row_labels.most_levels);
    precisio_value *records = prc_value_branch(summary, "factors", PRECISIO_LIST);
    const char *list = "";
    double total = 0;
    PRC_TRY(PRC_CHECK(analysis->context, &w.pool));
    PRC_TRY(PRC_CHECK(analysis->context, analysis->result));
    precisio_value_get(summary, "hidden")->numbers[0] = count;
    if (dataset->rows) {
        list_rows(&w, analysis->result);
    }
    for (int f = 0; f < count; f++) {
        double explained = NAN;
        const double share = add_ties(&w, (size_t)f);
        const char *label = dataset->rows ? add_scores(&w, (size_t)f, &explained) : NULL;
        const char *followed = explained >= FOLLOWED ? label : NULL;
        precisio_value *record = precisio_value_add(records, NULL, PRECISIO_RECORD, 0, NULL);
        precisio_value_add_number(record, "share", PRECISIO_NUMBERS, share);
        precisio_value_add_text(record, "follows", followed);
        precisio_value_add_text(record, "label", label);
        precisio_value_add_number(record, "label_share", PRECISIO_NUMBERS, explained);
        precisio_value_add_number(record, "raises", PRECISIO_INTEGERS,
                                  count_moved(&w, (size_t)f, 1));
        precisio_value_add_number(record, "lowers", PRECISIO_INTEGERS,
                                  count_moved(&w, (size_t)f, -1));
        total += share;
        if (count > 1 ? f < MOST_NAMED || followed : followed != NULL) {
            list = prc_phrase(
                &w.pool, "%s%s%s%s", list, f ? "; " : "",
                count > 1 ? prc_phrase(&w.pool, "factor %d has %.0f%%", f + 1, 100 * share) : "it",
                followed ? prc_phrase(&w.pool, "%s follows %s, which explains %.0f%% of it",
                                      count > 1 ? " and" : "", prc_phrase_quote(&w.pool, followed),
                                      100 * explained)
                         : "");
        }
    }
    prc_claim(
        analysis->context,
        "The network is %sgiven %d hidden factor%s that %s many variables at once, with %.0f%% "
        "of the variance%s%s%s.",
        dataset->groups->hidden.nuisance < 1 ? "partly " : "", count, prc_plural(count),
        count == 1 ? "moves" : "move", 100 * total, *list ? " (" : "", list, *list ? ")" : "");
    prc_note(analysis->context, "--hidden 0 leaves the hidden factor%s in the network.",
             prc_plural(count));
    status = PRC_CHECK(analysis->context, &w.pool);
done:
    prc_pool_free(&w.pool);
    return status;
}
