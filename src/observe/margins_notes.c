/* The sentences that say how each variable was modelled. */
#include "base/phrase.h"
#include "observe/steps.h"

typedef struct selection {
    size_t count;
    const char *names;
} selection;

/* A long list is given by its exceptions, if those are few. */
static selection name_marked(const prc_sheet *sheet, const bool *marked)
{
    const char **names = PRC_NEW(sheet->pool, const char *, sheet->p);
    size_t count = 0, listed = 0;
    for (int j = 0; j < sheet->p; j++) {
        count += marked[j];
    }
    const bool inverted =
        count == (size_t)sheet->p ||
        (count > PRC_NAMES_IN_MESSAGE && count + PRC_NAMES_IN_MESSAGE >= (size_t)sheet->p);
    for (int j = 0; names && j < sheet->p; j++) {
        if (marked[j] != inverted) {
            names[listed++] = sheet->variables[j]->name;
        }
    }
    return (selection){count, prc_phrase(sheet->pool, "%s%s",
                                         !inverted ? ""
                                         : listed  ? "all but "
                                                   : "all of them",
                                         prc_phrase_columns(sheet->pool, names, listed))};
}

static selection name_margin(const prc_sheet *sheet, const prc_dataset *dataset, prc_margin margin,
                             bool *marked)
{
    for (int j = 0; j < sheet->p; j++) {
        marked[j] = dataset->margins[j] == margin;
    }
    return name_marked(sheet, marked);
}

static void note_transform(const prc_sheet *sheet, const prc_dataset *dataset, bool *marked)
{
    const int choice = sheet->options->transform;
    for (int j = 0; j < sheet->p; j++) {
        marked[j] = dataset->ranked[j] && sheet->variables[j]->kind != PRC_ORDINAL &&
                    sheet->variables[j]->transform == PRC_TRANSFORM_AUTO;
    }
    const selection scored = name_marked(sheet, marked);
    bool measured = false;
    for (int j = 0; j < sheet->p; j++) {
        measured |=
            sheet->variables[j]->kind != PRC_ORDINAL && sheet->variables[j]->kind != PRC_NOMINAL;
    }
    if (choice >= PRC_TRANSFORM_LOG && !measured) {
        prc_note(sheet->context, "--transform changed nothing, since no variable is measured.");
    } else if (choice == PRC_TRANSFORM_LOG) {
        prc_note(sheet->context, "Transformed every measured variable to its logarithm.");
    } else if (choice == PRC_TRANSFORM_RANK) {
        prc_note(sheet->context, "Transformed every measured variable to normal scores.");
    } else if (scored.count > 0) {
        prc_note(sheet->context,
                 "Transformed %zu variable%s with skew or outliers to normal scores: %s.",
                 scored.count, prc_plural(scored.count), scored.names);
    }
    for (int given = PRC_TRANSFORM_LOG; given <= PRC_TRANSFORM_RANK && !choice; given++) {
        for (int j = 0; j < sheet->p; j++) {
            marked[j] = sheet->variables[j]->transform == given &&
                        sheet->variables[j]->kind == PRC_CONTINUOUS;
        }
        const selection asked = name_marked(sheet, marked);
        if (asked.count > 0) {
            prc_note(sheet->context, "Transformed to %s, as --columns says: %s.",
                     given == PRC_TRANSFORM_LOG ? "logarithms" : "normal scores", asked.names);
        }
    }
}

precisio_status prc_margins_describe(const prc_sheet *sheet, prc_dataset *dataset,
                                     const prc_cell_counts *counts)
{
    prc_context *context = sheet->context;
    bool *marked = PRC_NEW(sheet->pool, bool, sheet->p);
    if (!marked) {
        return PRC_NO_MEMORY(context);
    }
    dataset->missing = counts->missing;
    dataset->censored = counts->censored;
    if (counts->missing > 0) {
        prc_note(context,
                 "Kept the rows with missing cells, and drew the %zu cell%s (%.2g%%) inside the "
                 "sampler.",
                 counts->missing, prc_plural(counts->missing),
                 100.0 * counts->missing / dataset->table_rows / sheet->p);
    }
    for (prc_margin margin = PRC_MARGIN_BINARY; margin <= PRC_MARGIN_ORDINAL; margin++) {
        const selection items = name_margin(sheet, dataset, margin, marked);
        if (items.count > 0) {
            prc_note(context,
                     "Modelled %zu variable%s as %s, each cut from a hidden normal value, whose "
                     "partial correlations are given: %s.",
                     items.count, prc_plural(items.count),
                     margin == PRC_MARGIN_BINARY ? "two-valued" : "ordinal", items.names);
        }
    }
    if (counts->censored > 0) {
        const selection censored = name_margin(sheet, dataset, PRC_MARGIN_CENSORED, marked);
        prc_note(context,
                 "Took %zu cell%s at a floor or a limit of detection to be censored, and drew "
                 "%s below it%s%s.",
                 counts->censored, prc_plural(counts->censored),
                 counts->censored == 1 ? "it" : "them", censored.count > 0 ? ", in: " : "",
                 censored.names);
    }
    note_transform(sheet, dataset, marked);
    const selection absent = name_marked(sheet, counts->absent);
    if (absent.count > 0) {
        prc_note(context, "Constant or empty in a group, and kept in the others: %s.",
                 absent.names);
    }
    return PRC_CHECK(context, sheet->pool);
}
