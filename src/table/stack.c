/* Joining the layers on their samples' names. */
#include "table/stack.h"

#include <string.h>

#include "base/phrase.h"

/* So many matches are no chance. */
enum { FEWEST_MATCHES = 5 };

static bool names_samples(const char *title)
{
    return prc_names_identifiers(title, true) || prc_names_subjects(title);
}

/* How surely one table's header names the other's samples. Its names may also be those of
 * variables that both have, so the title of the other's column counts. */
static int heads_samples_of(prc_pool *pool, const prc_sheet *one, const prc_sheet *other)
{
    for (const prc_sheet_column *c = other->columns; c < other->columns + other->width; c++) {
        const bool labels = c->texts && !c->numeric && !prc_names_variables(c->name);
        const prc_lookup cells = prc_lookup_make(pool, c->texts, labels ? other->rows : 0);
        int found = 0;
        for (int j = 0; labels && j < one->width; j++) {
            found += prc_lookup_find(&cells, one->columns[j].name) >= 0;
        }
        if (found >= FEWEST_MATCHES && (2 * found > one->width || 2 * found > other->rows)) {
            return 1 + names_samples(c->name) + prc_names_a_sample(cells.entries->text);
        }
    }
    return 0;
}

/* Where one layer has its samples in columns and another in rows, their names show which. */
static void find_ways(const stack *s, prc_table_options *options)
{
    int in_columns[PRC_MOST_TABLES] = {0};
    for (int a = 0; a < s->count; a++) {
        for (int b = 0; b < s->count; b++) {
            const int sign =
                a == b ? 0
                       : heads_samples_of(s->sheet->pool, &s->layers[a].sheet, &s->layers[b].sheet);
            in_columns[a] += sign;
            in_columns[b] -= sign;
        }
    }
    for (int k = 0; k < s->count; k++) {
        if (in_columns[k] != 0 && !s->layers[k].sheet.listed) {
            options[k].transpose = in_columns[k] > 0;
            options[k].no_transpose = in_columns[k] < 0;
        }
    }
}

/* The layers of new rows are called as the model's are. */
static const char *name_layer(const stack *s, const char *given, int k)
{
    const precisio_value *expected = s->sheet->expected_layers;
    bool taken = false, known = false;
    for (size_t e = 0; given && expected && e < expected->count; e++) {
        known |= strcmp(expected->texts[e], given) == 0;
    }
    given = expected && !known && (size_t)k < expected->count ? expected->texts[k] : given;
    for (int other = 0; given && other < k; other++) {
        taken |= prc_label_compare(s->layers[other].name, given) == 0;
    }
    return given && *given && !taken
               ? given
               : prc_phrase(s->sheet->pool, "%s%d", taken ? given : "layer", k + 1);
}

static size_t count_notes(const prc_sheet *sheet)
{
    return sheet->context->notes ? sheet->context->notes->count : 0;
}

/* Only the rows that are plainly no samples go here, so that --drop can still name the doubtful. */
static precisio_status turn_layer(layer *l, const precisio_value *table, prc_table_options *options)
{
    const precisio_status status = prc_sheet_turn(&l->sheet, table);
    options->no_checks = true;
    return status == PRECISIO_OK ? prc_sheet_skip_remarks(&l->sheet) : status;
}

static precisio_status open_layers(const stack *s, const precisio_value *input)
{
    precisio_status status;
    const prc_sheet *sheet = s->sheet;
    prc_table_options *options = PRC_NEW(sheet->pool, prc_table_options, s->count);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (int k = 0; k < s->count; k++) {
        layer *l = &s->layers[k];
        const size_t notes = count_notes(sheet);
        options[k] = *sheet->options;
        l->name = name_layer(s, input->items[k]->name, k);
        l->sheet = (prc_sheet){sheet->context, sheet->pool, &options[k], .doubts = sheet->doubts};
        PRC_TRY(prc_layer_tell(sheet, l->name, notes, prc_sheet_load(&l->sheet, input->items[k])));
    }
    find_ways(s, options);
    for (int k = 0; k < s->count; k++) {
        layer *l = &s->layers[k];
        const size_t notes = count_notes(sheet);
        PRC_TRY(prc_layer_tell(sheet, l->name, notes, turn_layer(l, input->items[k], &options[k])));
    }
done:
    return status;
}

static naming judge_column(const prc_sheet *sheet, int j)
{
    const prc_sheet_column *column = &sheet->columns[j];
    const double *x = column->numbers;
    bool numbers = true, places = x[0] == 0 || x[0] == 1;
    for (int i = 0; i < sheet->rows; i++) {
        numbers &= !isnan(x[i]) || sheet->member[i] < 0;
        places &= x[i] == x[0] + i;
    }
    if (is_row_names(sheet, j)) {
        return places ? BY_PLACE : numbers ? BY_NUMBER : BY_NAME;
    }
    return (j == 0 && sheet->transposed) || names_samples(column->name) ||
                   (!column->numeric && !column->aside && prc_share_distinct(sheet, column) > 0.5)
               ? BY_NAME
               : BY_PLACE;
}

/* Lists the columns that name the samples in the best way that the layer has. */
static void list_keys(layer *l)
{
    const prc_sheet *sheet = &l->sheet;
    for (int j = 0; j < sheet->width; j++) {
        const naming own = judge_column(sheet, j);
        l->key_count = own > l->naming ? 0 : l->key_count;
        l->naming = own > l->naming ? own : l->naming;
        const bool tried = own == l->naming && own > BY_PLACE && l->key_count < MOST_KEYS;
        const char **texts = tried ? PRC_NEW(sheet->pool, const char *, sheet->rows) : NULL;
        for (int i = 0; texts && i < sheet->rows; i++) {
            texts[i] = sheet->member[i] >= 0 ? prc_sheet_key(sheet, &sheet->columns[j], i) : NULL;
        }
        if (texts) {
            l->keys[l->key_count++] =
                (key){&sheet->columns[j], texts, prc_lookup_make(sheet->pool, texts, sheet->rows)};
        }
    }
}

/* The key's different names that another layer has too. */
static int count_matches(const stack *s, const layer *own, const key *k)
{
    int count = 0;
    for (int e = 0; e < k->lookup.count; e++) {
        const char *text = k->lookup.entries[e].text;
        bool found = false;
        for (const layer *l = s->layers; l < s->layers + s->count; l++) {
            for (int m = 0; l != own && !found && m < l->key_count; m++) {
                found = prc_lookup_find(&l->keys[m].lookup, text) >= 0;
            }
        }
        count += found && (e == 0 || strcmp(text, k->lookup.entries[e - 1].text) != 0);
    }
    return count;
}

/* The name that stands twice in a key, or NULL. */
static const char *find_repeat(const key *k)
{
    for (const prc_lookup_entry *e = k->lookup.entries + 1; e < k->lookup.entries + k->lookup.count;
         e++) {
        if (strcmp(e->text, e[-1].text) == 0) {
            return e->text;
        }
    }
    return NULL;
}

/* Each table may number its own rows, so words that match count for more than any numbers. */
static void choose_key(const stack *s, layer *l)
{
    for (int k = 0, best = 0; l->key_count > 1 && k < l->key_count; k++) {
        const key tried = l->keys[k];
        const int matches = count_matches(s, l, &tried);
        const bool words =
            !tried.column->numeric && matches >= FEWEST_MATCHES && !find_repeat(&tried);
        const int merit = matches + (words ? l->sheet.rows : 0);
        if (merit > best) {
            best = merit;
            l->keys[k] = l->keys[0];
            l->keys[0] = tried;
        }
    }
}

static bool are_in_order(const stack *s)
{
    const layer *first = s->layers;
    bool alike = true;
    for (const layer *l = first + 1; alike && l < first + s->count; l++) {
        alike = l->count == first->count && (l->naming == BY_PLACE) == (first->naming == BY_PLACE);
        for (int k = 0; alike && first->naming != BY_PLACE && k < first->count; k++) {
            const char *a = first->keys->texts[first->samples[k]],
                       *b = l->keys->texts[l->samples[k]];
            alike = a && b ? strcmp(a, b) == 0 : a == b;
        }
    }
    return alike;
}

static precisio_status check_named(const layer *l)
{
    const prc_sheet *sheet = &l->sheet;
    const char *repeat = l->naming == BY_PLACE ? NULL : find_repeat(l->keys);
    return l->naming == BY_PLACE
               ? PRC_REFUSE(
                     sheet->context,
                     "no column names the samples, so they cannot be matched with the other "
                     "layers': give every layer such a column, called 'id' if it holds numbers")
           : repeat
               ? PRC_REFUSE(sheet->context,
                            "more than one row is called %s: give each sample a name of its own",
                            prc_phrase_quote(sheet->pool, repeat))
               : PRECISIO_OK;
}

static const char *example_of(const layer *l)
{
    const prc_lookup *names = &l->keys->lookup;
    return prc_phrase_quote(l->sheet.pool,
                            names->count ? names->entries[names->count / 2].text : "");
}

/* Gives each of the layer's samples its joined row, which is new unless `names` has it. */
static void place_rows(const stack *s, layer *l, const char **names)
{
    prc_sheet *sheet = s->sheet;
    const prc_lookup earlier = prc_lookup_make(sheet->pool, names, sheet->rows);
    for (int k = 0; k < l->count; k++) {
        const char *name = s->in_order ? NULL : l->keys->texts[l->samples[k]];
        const int found = s->in_order ? k : name ? prc_lookup_find(&earlier, name) : -1;
        const int row = found >= 0 && l->rows[found] < 0 ? found : sheet->rows;
        l->rows[row] = l->samples[k];
        names[row] = name;
        sheet->rows += row == sheet->rows;
    }
}

static precisio_status match_rows(stack *s)
{
    precisio_status status;
    prc_sheet *sheet = s->sheet;
    size_t room = 0;
    for (layer *l = s->layers; l < s->layers + s->count; l++) {
        list_keys(l);
        l->samples = PRC_NEW(sheet->pool, int, l->sheet.rows);
        l->count = l->samples ? prc_sheet_group_rows(&l->sheet, 0, l->samples) : 0;
        room += (size_t)l->sheet.rows;
    }
    const char **names = PRC_NEW(sheet->pool, const char *, room);
    for (layer *l = s->layers; l < s->layers + s->count; l++) {
        choose_key(s, l);
        l->rows = PRC_NEW(sheet->pool, int, room);
    }
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    s->in_order = are_in_order(s);
    for (layer *l = s->layers; !s->in_order && l < s->layers + s->count; l++) {
        PRC_TRY(prc_layer_tell(sheet, l->name, count_notes(sheet), check_named(l)));
        l->key_count = 1;
    }
    for (layer *l = s->layers; l < s->layers + s->count; l++) {
        const layer *other = &s->layers[l == s->layers];
        if (!s->in_order && count_matches(s, l, l->keys) == 0) {
            return PRC_REFUSE(sheet->context,
                              "the layer %s shares no sample with another: its names are like %s, "
                              "and those of %s like %s. Spell them alike, or put groups in one "
                              "table and give --group",
                              prc_phrase_quote(sheet->pool, l->name), example_of(l),
                              prc_phrase_quote(sheet->pool, other->name), example_of(other));
        }
        memset(l->rows, -1, room * sizeof *l->rows);
        place_rows(s, l, names);
    }
done:
    return status;
}

static void note_join(const stack *s)
{
    const prc_sheet *sheet = s->sheet;
    const char *list = "";
    int complete = 0, sizes[PRC_MOST_TABLES] = {0};
    for (int i = 0; i < sheet->rows; i++) {
        bool all = true;
        for (int k = 0; k < s->count; k++) {
            sizes[k] += s->layers[k].rows[i] >= 0;
            all &= s->layers[k].rows[i] >= 0;
        }
        complete += all;
    }
    for (int k = 0; k < s->count; k++) {
        list = prc_phrase(sheet->pool, "%s%s%s has %d", list, k ? ", " : "",
                          prc_phrase_quote(sheet->pool, s->layers[k].name), sizes[k]);
    }
    prc_note(sheet->context, "Joined %d layers %s: %s, and %d are in all%s.", s->count,
             s->in_order && s->layers->naming == BY_PLACE
                 ? "row by row, since their samples have no names"
                 : "on their samples' names",
             list, complete, complete < sheet->rows ? ". The others stay, with missing cells" : "");
}

precisio_status prc_sheet_stack(prc_sheet *sheet, const precisio_value *input)
{
    precisio_status status;
    if (input->count < 2 || input->count > PRC_MOST_TABLES || sheet->options->covariance) {
        return PRC_REFUSE(sheet->context, "layers must be from 2 to %d tables of rows%s",
                          PRC_MOST_TABLES,
                          sheet->options->covariance ? ", so --covariance takes one table" : "");
    }
    stack s = {sheet, (int)input->count, .layers = PRC_NEW(sheet->pool, layer, input->count)};
    PRC_TRY(open_layers(&s, input));
    PRC_TRY(match_rows(&s));
    note_join(&s);
    PRC_TRY(prc_stack_join_columns(&s));
    sheet->layer_count = s.count;
    for (int k = 0; k < s.count; k++) {
        sheet->layers[k] = (prc_layer){s.layers[k].name, s.layers[k].rows};
    }
    sheet->mark = s.layers->sheet.mark;
    sheet->group_count = 1;
    sheet->member = PRC_NEW(sheet->pool, int, sheet->rows);
    sheet->reasons = PRC_NEW(sheet->pool, const char *, sheet->rows);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    status = prc_sheet_read_declared(sheet);
done:
    return status;
}
