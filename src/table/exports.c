#include "table/exports.h"

#include <string.h>

#include "base/phrase.h"
#include "table/cell.h"

/* R's readers put dots for a name's spaces, and other tools underscores and small letters. */
static bool starts_like(const char *name, const char *words)
{
    for (; *words; name++, words++) {
        if (!*name || (*words == ' ' ? !strchr(" ._", *name) : (*name | 32) != *words)) {
            return false;
        }
    }
    return true;
}

static int find_column(const prc_sheet *sheet, const char *words)
{
    for (int j = 0; j < sheet->width; j++) {
        const char *name = sheet->columns[j].name;
        if (starts_like(name, words) && !name[strlen(words)]) {
            return j;
        }
    }
    return -1;
}

/* MaxQuant writes several quantities for each sample. These come best first. */
static const struct quantity {
    const char *name, *channels; /* the characters that name an isotopic label */
} QUANTITIES[] = {{"lfq intensity ", "LMHlmh"},
                  {"reporter intensity corrected ", "0123456789"},
                  {"intensity ", "LMHlmh"}};
enum { QUANTITY_COUNT = sizeof QUANTITIES / sizeof *QUANTITIES };

size_t prc_quantity_length(const char *name)
{
    for (int q = 0; q < QUANTITY_COUNT; q++) {
        if (starts_like(name, QUANTITIES[q].name)) {
            return strlen(QUANTITIES[q].name);
        }
    }
    return 0;
}

/* Beside the channel "H" of experiment "liver", which is called "H liver", stand the totals "H"
 * and "liver". */
static void unmark_totals(prc_pool *pool, const char *const *names, int count, const char *channels,
                          bool *samples)
{
    const prc_lookup lookup = prc_lookup_make(pool, names, count);
    for (int j = 0; j < count; j++) {
        const int length = names[j] ? (int)strcspn(names[j], " ._") : 0;
        if (length > 0 && names[j][length] && (int)strspn(names[j], channels) == length) {
            const int channel =
                prc_lookup_find(&lookup, prc_phrase(pool, "%.*s", length, names[j]));
            const int experiment = prc_lookup_find(&lookup, names[j] + length + 1);
            if (channel >= 0) {
                samples[channel] = false;
            }
            if (experiment >= 0) {
                samples[experiment] = false;
            }
        }
    }
}

int prc_export_find_quantities(const prc_sheet *sheet, bool *samples)
{
    const char **names = PRC_NEW(sheet->pool, const char *, sheet->width);
    int count = 0;
    for (int q = 0; names && q < QUANTITY_COUNT && count == 0; q++) {
        for (int j = 0; j < sheet->width; j++) {
            const char *name = sheet->columns[j].name;
            samples[j] = starts_like(name, QUANTITIES[q].name);
            names[j] = samples[j] ? name + strlen(QUANTITIES[q].name) : NULL;
        }
        unmark_totals(sheet->pool, names, sheet->width, QUANTITIES[q].channels, samples);
        for (int j = 0; j < sheet->width; j++) {
            count += samples[j];
        }
    }
    return count;
}

int prc_export_find_decoys(const prc_sheet *sheet, bool *decoys)
{
    static const char *const FLAGS[] = {"reverse", "contaminant", "potential contaminant",
                                        "only identified by site"};
    int count = 0;
    for (size_t k = 0; k < sizeof FLAGS / sizeof *FLAGS; k++) {
        const int j = find_column(sheet, FLAGS[k]);
        const char **texts = j < 0 ? NULL : sheet->columns[j].texts;
        for (int i = 0; texts && i < sheet->rows; i++) {
            const bool flagged = texts[i] && strcmp(texts[i], "+") == 0;
            count += flagged && !decoys[i];
            decoys[i] |= flagged;
        }
    }
    if (count > 0) {
        prc_note(
            sheet->context,
            "Left out %d variable%s flagged as reversed, a contaminant or identified only by site.",
            count, prc_plural((size_t)count));
    }
    return count;
}

static bool is_of_metabolights(const prc_sheet *sheet)
{
    return find_column(sheet, "metabolite identification") >= 0 &&
           find_column(sheet, "database identifier") >= 0;
}

bool prc_export_has_samples_in_columns(const prc_sheet *sheet)
{
    bool quantities = false;
    for (int j = 0; j < sheet->width && !quantities; j++) {
        quantities = prc_quantity_length(sheet->columns[j].name) > 0;
    }
    return is_of_metabolights(sheet) ||
           (quantities && (find_column(sheet, "protein ids") >= 0 ||
                           find_column(sheet, "majority protein ids") >= 0 ||
                           find_column(sheet, "protein group ids") >= 0));
}

int prc_export_find_names(const prc_sheet *sheet)
{
    static const char *const SOURCES[] = {"metabolite identification", "database identifier",
                                          "mass to charge", "chemical shift"};
    const char **names =
        is_of_metabolights(sheet) ? PRC_NEW(sheet->pool, const char *, sheet->rows) : NULL;
    double *numbers = names ? PRC_NEW(sheet->pool, double, sheet->rows) : NULL;
    if (!numbers) {
        return -1;
    }
    for (size_t k = 0; k < sizeof SOURCES / sizeof *SOURCES; k++) {
        const int j = find_column(sheet, SOURCES[k]);
        for (int i = 0; j >= 0 && i < sheet->rows; i++) {
            const char *name = names[i] ? names[i] : prc_sheet_label(sheet, &sheet->columns[j], i);
            names[i] = name && !prc_cell_is_one_of(name, "unknown|unidentified") ? name : NULL;
            numbers[i] = NAN;
        }
    }
    const int j = find_column(sheet, SOURCES[0]);
    sheet->columns[j] =
        (prc_sheet_column){.name = sheet->columns[j].name, .numbers = numbers, .texts = names};
    return j;
}

/* Under its header, Qualtrics gives the questions and then each column's source, such as
 * {"ImportId":"QID9_PAGE_SUBMIT"}. This is the name in the second, or NULL. */
static const char *source_of(const prc_sheet *sheet, const prc_sheet_column *column)
{
    static const char KEY[] = "{\"ImportId\":\"";
    for (int i = 0; i < 2 && i < sheet->rows; i++) {
        const char *word = prc_sheet_word(column, i);
        if (word && strncmp(word, KEY, strlen(KEY)) == 0) {
            word += strlen(KEY);
            return prc_phrase(sheet->pool, "%.*s", (int)strcspn(word, "\""), word);
        }
    }
    return NULL;
}

/* A status is a sum of flags, of which 1 is a preview and 2 a test; or else it is in words. */
static bool is_trial(const prc_sheet *sheet, const void *argument, int row)
{
    (void)sheet;
    const prc_sheet_column *column = argument;
    const char *word = prc_sheet_word(column, row);
    return word ? prc_cell_is_one_of(word, "preview|test|survey preview|survey test")
                : fmod(column->numbers[row], 4) > 0;
}

precisio_status prc_export_read_survey(prc_sheet *sheet)
{
    precisio_status status = PRECISIO_OK;
    bool asked = false; /* what stands before the first question is the record of the response */
    for (prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        const char *source = source_of(sheet, c);
        if (!source) {
            continue;
        }
        const char *part = source + strcspn(source, "_");
        asked |= strncmp(source, "QID", 3) == 0;
        c->aside |= !asked || prc_cell_is_one_of(part, "_first_click|_last_click|_page_submit|"
                                                       "_click_count|_browser|_version|_os|"
                                                       "_resolution|_do");
        if (prc_cell_is_one_of(source, "status|distributionchannel")) {
            PRC_TRY(
                prc_sheet_leave_out(sheet, is_trial, c, "from previews or tests of the survey"));
        }
    }
done:
    return status;
}
