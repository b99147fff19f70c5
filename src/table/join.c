/* A second table of labels and covariates, joined on the samples' names. */
#include <string.h>

#include "base/phrase.h"
#include "table/cell.h"
#include "table/doubts.h"
#include "table/exports.h"

/* How many columns of each table are tried as the names. */
enum { MOST_KEYS = 8 };

const char *prc_sheet_key(const prc_sheet *sheet, const prc_sheet_column *column, int row)
{
    const char *label = prc_sheet_label(sheet, column, row);
    double number;
    if (label && strlen(label) <= 15 && !strpbrk(label, "eE") &&
        prc_cell_number(label, '.', &number)) {
        return prc_phrase(sheet->pool, "%.15g", number);
    }
    return label ? label + prc_quantity_length(label) : NULL;
}

typedef struct keys {
    int count;
    int columns[MOST_KEYS];
    const char **texts[MOST_KEYS];
} keys;

static keys list_keys(const prc_sheet *sheet)
{
    keys found = {0};
    for (int j = 0; j < (sheet->transposed ? 1 : sheet->width) && found.count < MOST_KEYS; j++) {
        const prc_sheet_column *column = &sheet->columns[j];
        const bool words = !column->numeric && (j < MOST_KEYS - 2 || !*column->name);
        const char **texts = j == 0 || words || prc_names_identifiers(column->name, true)
                                 ? PRC_NEW(sheet->pool, const char *, sheet->rows)
                                 : NULL;
        for (int i = 0; texts && i < sheet->rows; i++) {
            texts[i] = sheet->member[i] >= 0 ? prc_sheet_key(sheet, column, i) : NULL;
        }
        found.columns[found.count] = j;
        found.texts[found.count] = texts;
        found.count += texts != NULL;
    }
    return found;
}

typedef struct pairing {
    int own, other; /* among the keys */
    int merit;
    int *rows; /* of the other table, or -1 */
} pairing;

/* Counts the other table's rows that are found. Both tables may number their rows, so words and a
 * common name settle a tie. */
static pairing try_pairing(const prc_sheet *sheet, const char **own, const prc_lookup *other,
                           int other_rows)
{
    pairing p = {.rows = PRC_NEW(sheet->pool, int, sheet->rows)};
    bool *found = PRC_NEW(sheet->pool, bool, other_rows);
    for (int i = 0; found && i < sheet->rows; i++) {
        p.rows[i] = own[i] ? prc_lookup_find(other, own[i]) : -1;
        if (p.rows[i] >= 0 && !found[p.rows[i]]) {
            found[p.rows[i]] = true;
            p.merit++;
        }
    }
    return p;
}

/* Row numbers match whatever the samples are, so a pair of numbers counts only under a name that is
 * given, and yields to any pair of words. */
static int weigh_columns(const prc_sheet_column *own, const prc_sheet_column *other, int matches,
                         int rows)
{
    if (matches == 0 || (own->numeric && !*own->name) || (other->numeric && !*other->name)) {
        return matches > 0;
    }
    const bool named = *own->name && prc_label_compare(own->name, other->name) == 0;
    return 4 * matches + 2 * named + (own->numeric && other->numeric ? 0 : rows / 2 + 1);
}

static pairing choose_pairing(const prc_sheet *sheet, const keys *own, const prc_sheet *other,
                              const keys *others)
{
    pairing best = {0};
    for (int b = 0; b < others->count; b++) {
        const prc_lookup lookup = prc_lookup_make(sheet->pool, others->texts[b], other->rows);
        for (int a = 0; a < own->count; a++) {
            pairing p = try_pairing(sheet, own->texts[a], &lookup, other->rows);
            p.own = a, p.other = b;
            p.merit = weigh_columns(&sheet->columns[own->columns[a]],
                                    &other->columns[others->columns[b]], p.merit, sheet->rows);
            best = p.merit > best.merit ? p : best;
        }
    }
    return best;
}

static precisio_status check_unique(const prc_sheet *sheet, const char **texts, int count)
{
    const prc_lookup sorted = prc_lookup_make(sheet->pool, texts, count);
    const char **twice = PRC_NEW(sheet->pool, const char *, count);
    size_t found = 0;
    for (int k = 1; twice && k < sorted.count; k++) {
        const char *text = sorted.entries[k].text;
        if (strcmp(text, sorted.entries[k - 1].text) == 0 &&
            !(found && strcmp(text, twice[found - 1]) == 0)) {
            twice[found++] = text;
        }
    }
    return found == 0
               ? PRECISIO_OK
               : PRC_REFUSE(sheet->context,
                            "the table of --samples has more than one row for %s: keep one for "
                            "each sample",
                            prc_phrase_names(sheet->pool, twice, found, PRC_NAMES_IN_MESSAGE));
}

static precisio_status refuse_unrelated(const prc_sheet *sheet, const keys *own,
                                        const prc_sheet *other, const keys *others)
{
    const char *here = own->count ? own->texts[0][sheet->rows / 2] : NULL;
    const char *there = others->count ? others->texts[0][other->rows / 2] : NULL;
    return PRC_REFUSE(sheet->context,
                      "no sample's name is in the table of --samples: here the first names are "
                      "like %s, and there like %s. Spell them alike%s",
                      prc_phrase_quote(sheet->pool, here ? here : ""),
                      prc_phrase_quote(sheet->pool, there ? there : ""),
                      sheet->transposed ? ""
                                        : ", or give --transpose if the samples are in columns");
}

precisio_status prc_sheet_join(prc_sheet *sheet, const precisio_value *table)
{
    precisio_status status;
    prc_context quiet = {.error = sheet->context->error};
    const prc_table_options options = {.na = sheet->options->na,
                                       .decimal = sheet->options->decimal};
    prc_sheet other = {.context = &quiet, .pool = sheet->pool, .options = &options};
    PRC_TRY(prc_sheet_load(&other, table));
    const keys own = list_keys(sheet), others = list_keys(&other);
    const pairing best = choose_pairing(sheet, &own, &other, &others);
    prc_sheet_column *columns = PRC_NEW(sheet->pool, prc_sheet_column, sheet->width + other.width);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    PRC_TRY(best.merit ? check_unique(sheet, others.texts[best.other], other.rows)
                       : refuse_unrelated(sheet, &own, &other, &others));
    sheet->columns = memcpy(columns, sheet->columns, (size_t)sheet->width * sizeof *columns);
    const prc_sheet_column *key = &columns[own.columns[best.own]];
    for (int j = 0; j < other.width; j++) {
        const char *name = other.columns[j].name;
        if (*name &&
            !(j == others.columns[best.other] && prc_label_compare(name, key->name) == 0)) {
            columns[sheet->width] =
                prc_sheet_pick(sheet->pool, &other.columns[j], best.rows, sheet->rows);
            columns[sheet->width++].aside = true;
        }
    }
    if (table == sheet->options->samples) {
        columns[own.columns[best.own]].uses |= PRC_JOINS;
        sheet->joined = best.rows;
    }
    status = PRC_CHECK(sheet->context, sheet->pool);
done:
    return status;
}

precisio_status prc_sheet_check_joined(const prc_sheet *sheet)
{
    const prc_sheet_column *key = sheet->columns;
    const char **names = sheet->joined ? PRC_NEW(sheet->pool, const char *, sheet->rows) : NULL;
    int count = 0;
    while (names && !(key->uses & PRC_JOINS)) {
        key++;
    }
    for (int i = 0; names && i < sheet->rows; i++) {
        if (sheet->member[i] >= 0 && sheet->joined[i] < 0) {
            const char *name = prc_sheet_label(sheet, key, i);
            names[count++] = name ? name : prc_sheet_place(sheet, i);
        }
    }
    if (count == 0) {
        return PRC_CHECK(sheet->context, sheet->pool);
    }
    const char *message =
        prc_phrase(sheet->pool,
                   "the table of --samples has no row for %d sample%s, %s: add or respell the "
                   "name%s there%s%s",
                   count, prc_plural((size_t)count),
                   prc_phrase_names(sheet->pool, names, (size_t)count, PRC_NAMES_IN_MESSAGE),
                   prc_plural((size_t)count), sheet->transposed ? ", or give --drop " : "",
                   sheet->transposed ? prc_argument(sheet->pool, names, count) : "");
    const prc_remedy drop = {"drop", prc_list(sheet->pool, names, count)};
    return prc_sheet_doubt(
        sheet, (prc_doubt){message, NULL, {sheet->transposed ? drop : (prc_remedy){0}}});
}
