#include "predict/truth.h"

#include <string.h>

#include "base/matrix.h"
#include "base/phrase.h"
#include "base/value.h"
#include "table/square.h"

/* What printing a matrix to a few digits may leave between its two triangles. */
static const double ASYMMETRY = 1e-3;

typedef struct reader {
    prc_context *context;
    prc_pool *pool;
    prc_truth *truth;
} reader;

static precisio_status new_design(const reader *r, size_t p, size_t groups)
{
    if (p < 2 || p > PRECISIO_MAX_VARIABLES || groups < 1 || groups > PRECISIO_MAX_GROUPS) {
        return PRC_REFUSE(
            r->context,
            "the network has %zu variables in %zu groups: it may have from 2 to %d, in "
            "up to %d",
            p, groups, PRECISIO_MAX_VARIABLES, PRECISIO_MAX_GROUPS);
    }
    const precisio_status status = prc_check_memory(
        r->context, 4.0 * sizeof(double) * (double)(groups * p * p), "use fewer variables");
    if (status != PRECISIO_OK) {
        return status;
    }
    r->truth->design = (prc_design){(int)p, (int)groups, PRC_NEW(r->pool, double, groups *p *p)};
    return PRC_CHECK(r->context, r->pool);
}

/* The different labels of some columns, in order of first appearance. */
static const char **distinct(const prc_sheet *sheet, const prc_sheet_column *const *columns,
                             int width, size_t *count)
{
    const int cells = sheet->rows * width;
    const char **all = PRC_NEW(sheet->pool, const char *, cells);
    const char **kept = PRC_NEW(sheet->pool, const char *, cells);
    for (int k = 0; kept && k < cells; k++) {
        all[k] = prc_sheet_label(sheet, columns[k % width], k / width);
    }
    const prc_lookup lookup = prc_lookup_make(sheet->pool, all, kept ? cells : 0);
    *count = 0;
    for (int k = 0; !sheet->pool->failed && k < cells; k++) {
        if (all[k] && prc_lookup_find(&lookup, all[k]) == k) {
            kept[(*count)++] = all[k];
        }
    }
    return kept;
}

static const prc_sheet_column *column_named(const prc_sheet *sheet, const char *name,
                                            const char *other)
{
    int found = prc_lookup_find(&sheet->names, name);
    found = found < 0 && other ? prc_lookup_find(&sheet->names, other) : found;
    return found < 0 ? NULL : &sheet->columns[found];
}

static int find_label(const prc_sheet *sheet, const prc_sheet_column *column, int row,
                      const prc_lookup *lookup)
{
    const char *label = prc_sheet_label(sheet, column, row);
    return label ? prc_lookup_find(lookup, label) : -1;
}

/* Where the design is already there, so are its names and labels. */
static precisio_status read_edges(const reader *r, const prc_sheet *sheet)
{
    precisio_status status = PRECISIO_OK;
    prc_truth *t = r->truth;
    const prc_sheet_column *ends[] = {column_named(sheet, "source", "from"),
                                      column_named(sheet, "target", "to")};
    const prc_sheet_column *pcor = column_named(sheet, "pcor", "weight");
    const prc_sheet_column *group = column_named(sheet, "group", NULL);
    if (!ends[0] || !ends[1] || !pcor) {
        return PRC_REFUSE(r->context, "a list of edges needs the columns source, target and pcor");
    }
    if (!t->design.precision) {
        size_t p, groups = 1;
        t->names = distinct(sheet, ends, 2, &p);
        t->labels = group ? distinct(sheet, &group, 1, &groups) : NULL;
        PRC_TRY(PRC_CHECK(r->context, r->pool));
        PRC_TRY(new_design(r, p, groups));
    }
    const size_t p = (size_t)t->design.p;
    const prc_lookup names = prc_lookup_make(r->pool, t->names, t->design.p);
    const prc_lookup labels = prc_lookup_make(r->pool, t->labels, t->labels ? t->design.groups : 0);
    PRC_TRY(PRC_CHECK(r->context, r->pool));
    for (int row = 0; row < sheet->rows; row++) {
        const int i = find_label(sheet, ends[0], row, &names),
                  j = find_label(sheet, ends[1], row, &names);
        const int g = group ? find_label(sheet, group, row, &labels) : 0;
        const double entry = -pcor->numbers[row];
        if (i < 0 && j < 0 && isnan(entry)) {
            continue;
        }
        double *k = t->design.precision + (g < 0 ? 0 : g) * p * p;
        if (i < 0 || j < 0 || i == j || g < 0 || !(fabs(entry) < 1) ||
            (k[i * p + j] != 0 && k[i * p + j] != entry)) {
            return PRC_REFUSE(
                r->context,
                "%s must join two variables%s, with one partial correlation between -1 "
                "and 1",
                prc_sheet_place(sheet, row), group ? " in a group" : "");
        }
        k[i * p + j] = k[j * p + i] = entry;
    }
done:
    return status;
}

static void set_diagonals(const prc_design *design)
{
    for (size_t row = 0; row < (size_t)design->groups * design->p; row++) {
        design->precision[row * design->p + row % design->p] = 1;
    }
}

static precisio_status take_matrix(const reader *r, const prc_grid *grid, int kind, double *out)
{
    const size_t p = (size_t)grid->p;
    const double *x = grid->numbers;
    bool zeros = true, ones = true;
    for (size_t i = 0; i < p; i++) {
        zeros &= x[i * p + i] == 0;
        ones &= fabs(x[i * p + i] - 1) < ASYMMETRY;
    }
    if (kind < 0 && ones) {
        return PRC_REFUSE(r->context,
                          "with ones on its diagonal the matrix could be read in two ways: give "
                          "--matrix pcor for partial correlations, or --matrix precision");
    }
    const bool pcor = kind < 0 ? zeros : kind == PRC_MATRIX_PCOR;
    for (size_t i = 0; i < p; i++) {
        for (size_t j = 0; j < p; j++) {
            const double unit = pcor ? 1 : sqrt(fabs(x[i * p + i])) * sqrt(fabs(x[j * p + j]));
            if (!(fabs(x[i * p + j] - x[j * p + i]) <= ASYMMETRY * unit)) {
                return PRC_REFUSE(r->context, "the matrix is not symmetric in rows %zu and %zu",
                                  i + 1, j + 1);
            }
            out[i * p + j] = pcor && i == j ? 1 : (x[i * p + j] + x[j * p + i]) / (pcor ? -2 : 2);
        }
    }
    return PRECISIO_OK;
}

static precisio_status open_sheet(const reader *r, const precisio_value *table, prc_sheet *sheet)
{
    static const prc_table_options AS_IT_IS = {.no_transpose = true};
    *sheet = (prc_sheet){.context = r->context, .pool = r->pool, .options = &AS_IT_IS};
    return prc_sheet_open(sheet, table);
}

static bool same_names(const prc_truth *t, const prc_grid *grid)
{
    bool same = grid->p == t->design.p;
    for (int j = 0; same && grid->names && j < grid->p; j++) {
        same = strcmp(grid->names[j], t->names[j]) == 0;
    }
    return same;
}

static precisio_status read_supplied(const reader *r, const precisio_value *source, int kind)
{
    precisio_status status = PRECISIO_OK;
    prc_truth *t = r->truth;
    const bool several = source->kind != PRECISIO_TABLE && source->items && source->count > 0;
    const size_t groups = several ? source->count : 1;
    const char **labels = prc_numbered_names(r->pool, "g", (int)groups);
    PRC_TRY(PRC_CHECK(r->context, r->pool));
    for (size_t g = 0; g < groups; g++) {
        const precisio_value *item = several ? source->items[g] : source;
        prc_sheet sheet;
        prc_grid grid;
        PRC_TRY(open_sheet(r, item, &sheet));
        if (!several && column_named(&sheet, "source", "from") &&
            column_named(&sheet, "target", "to")) {
            PRC_TRY(kind < 0 ? read_edges(r, &sheet)
                             : PRC_REFUSE(r->context,
                                          "--matrix would have no effect on a list of edges"));
            set_diagonals(&t->design);
            return status;
        }
        PRC_TRY(prc_grid_read(&sheet, &grid));
        if (g == 0) {
            t->names = grid.names ? grid.names : prc_numbered_names(r->pool, "V", grid.p);
            t->labels = groups > 1 ? labels : NULL;
            PRC_TRY(new_design(r, (size_t)grid.p, groups));
        }
        if (!same_names(t, &grid)) {
            return PRC_REFUSE(r->context, "matrix %zu has other variables than the first", g + 1);
        }
        labels[g] = item->name ? item->name : labels[g];
        PRC_TRY(take_matrix(r, &grid, kind, t->design.precision + g * prc_square(grid.p)));
    }
done:
    return status;
}

/* With hidden factors `precision` is not sparse, and the network is the list of edges. */
static precisio_status read_network_alone(const reader *r, const precisio_value *edges)
{
    precisio_status status = PRECISIO_OK;
    prc_sheet sheet;
    prc_note(r->context, "Took the result's network without its hidden factors.");
    set_diagonals(&r->truth->design);
    if (!edges || !edges->items || (edges->count > 0 && edges->items[0]->count > 0)) {
        PRC_TRY(open_sheet(r, edges, &sheet));
        status = read_edges(r, &sheet);
    }
done:
    return status;
}

static precisio_status read_result(const reader *r, const precisio_value *result)
{
    precisio_status status;
    prc_truth *t = r->truth;
    const precisio_value *first = prc_stored_matrix(result, "precision", 0, -1);
    const precisio_value *all = precisio_value_get(result, "precision");
    if (!first) {
        return PRC_REFUSE(
            r->context, "this result has no precision matrix, as those of sample and of very many "
                        "variables do not: give one of network, with fewer variables if need be");
    }
    const size_t p = first->shape[0], groups = all->items ? all->count : 1;
    size_t labelled;
    const char *const *labels = precisio_get_texts(result, "summary/groups", &labelled);
    PRC_TRY(new_design(r, p, groups));
    t->names = first->labels ? (const char *const *)first->labels->texts
                             : prc_numbered_names(r->pool, "V", (int)p);
    t->labels = labelled == groups ? labels
                : groups > 1       ? prc_numbered_names(r->pool, "g", (int)groups)
                                   : NULL;
    if (precisio_value_get(result, "model")) {
        prc_kept_model *model = PRC_NEW(r->pool, prc_kept_model, 1);
        PRC_TRY(PRC_CHECK(r->context, r->pool));
        PRC_TRY(prc_model_load(r->context, r->pool, result, model));
        t->model = model->p == t->design.p && model->group_count == t->design.groups ? model : NULL;
        t->series = model->step > 0 ? t->model : NULL;
        t->model = t->series ? NULL : t->model;
    }
    if (precisio_get_number(result, "summary/hidden") > 0) {
        return read_network_alone(r, precisio_value_get(result, "edges"));
    }
    for (size_t g = 0; g < groups; g++) {
        const precisio_value *matrix = prc_stored_matrix(result, "precision", (int)g, (int)p);
        if (!matrix) {
            return PRC_REFUSE(r->context, "this result's precision matrices differ in size");
        }
        memcpy(t->design.precision + g * p * p, matrix->numbers, p * p * sizeof(double));
    }
done:
    return status;
}

precisio_status prc_truth_read(prc_context *context, prc_pool *pool, const precisio_value *source,
                               int kind, prc_truth *truth)
{
    precisio_status status;
    const reader r = {context, pool, truth};
    const bool result = precisio_get_text(source, "summary/command") != NULL;
    *truth = (prc_truth){0};
    if (result && kind >= 0) {
        return PRC_REFUSE(context, "--matrix would have no effect on a result");
    }
    PRC_TRY(result ? read_result(&r, source) : read_supplied(&r, source, kind));
    const size_t p = (size_t)truth->design.p, groups = (size_t)truth->design.groups;
    truth->standardised = PRC_NEW(pool, double, groups *p *p);
    truth->spreads = PRC_NEW(pool, double, groups *p);
    PRC_TRY(PRC_CHECK(context, pool));
    for (size_t g = 0; g < groups; g++) {
        const double *precision = truth->design.precision + g * p * p;
        double *own = truth->standardised + g * p * p, *spreads = truth->spreads + g * p;
        if (!prc_matrix_invert((int)p, precision, own, NULL)) {
            return PRC_REFUSE(context,
                              "no table can have this network, since its precision matrix is "
                              "not positive definite: weaken its edges");
        }
        for (size_t j = 0; j < p; j++) {
            spreads[j] = sqrt(own[j * p + j]);
        }
        prc_matrix_rescale((int)p, precision, spreads, 1, own);
    }
done:
    return status;
}
