/* Rows from a true network, in the units of the data that it came from. */
#include "base/phrase.h"
#include "base/value.h"
#include "predict/truth.h"

static void restore_units(const prc_truth *truth, int g, int j, int n, double *x)
{
    const prc_population *group = truth->model ? &truth->model->groups[g] : NULL;
    for (int i = 0; i < n; i++) {
        x[i] = group
                   ? prc_scale_value(&group->scales[j], group->means[j] + group->spreads[j] * x[i])
                   : truth->spreads[(size_t)g * truth->design.p + j] * x[i];
    }
}

/* Under a name that no variable has. */
static precisio_value *add_column(prc_pool *pool, precisio_value *table, const char *name,
                                  precisio_kind kind)
{
    while (precisio_value_get(table, name) && !pool->failed) {
        name = prc_phrase(pool, "%s_", name);
    }
    return prc_table_column(table, name, kind);
}

static void add_labels(prc_pool *pool, const prc_truth *truth, size_t each, size_t n,
                       precisio_value *table)
{
    const prc_course *course = &truth->course;
    precisio_value *group = truth->labels ? add_column(pool, table, "group", PRECISIO_TEXTS) : NULL;
    precisio_value *subject =
        course->subjects > 1 ? add_column(pool, table, "subject", PRECISIO_INTEGERS) : NULL;
    precisio_value *time =
        course->effects ? add_column(pool, table, "time", PRECISIO_INTEGERS) : NULL;
    for (size_t r = 0, number = 0; r < n * truth->design.groups; r++) {
        number += r % each == 0;
        prc_value_append_text(group, group ? truth->labels[r / n] : NULL);
        prc_value_append_number(subject, (double)number);
        prc_value_append_number(time, (double)(r % each + 1));
    }
}

precisio_status prc_truth_draw(prc_context *context, const prc_truth *truth, int each,
                               prc_random *random, precisio_value *table)
{
    precisio_status status;
    prc_pool pool = {0};
    prc_design design = truth->design;
    const int n = truth->course.subjects > 1 ? each * truth->course.subjects : each;
    const size_t rows = (size_t)n * design.groups;
    double **columns = PRC_NEW(&pool, double *, design.p);
    PRC_TRY(PRC_CHECK(context, &pool));
    PRC_TRY(prc_check_memory(context, (double)rows * design.p * sizeof(double), "lower -n"));
    for (int j = 0; j < design.p; j++) {
        precisio_value *column =
            prc_value_add_vector(table, truth->names[j], PRECISIO_NUMBERS, rows, NULL);
        PRC_TRY(column ? PRECISIO_OK : PRC_NO_MEMORY(context));
        columns[j] = column->numbers;
    }
    add_labels(&pool, truth, (size_t)each, (size_t)n, table);
    design.precision = truth->standardised ? truth->standardised : design.precision;
    PRC_TRY(prc_design_draw(context, &design, n, random, columns));
    if (truth->course.effects || truth->course.subjects > 1) {
        PRC_TRY(prc_course_run(context, &truth->course, &design, each, random, columns));
    }
    for (int g = 0; truth->standardised && g < design.groups; g++) {
        for (int j = 0; j < design.p; j++) {
            restore_units(truth, g, j, n, columns[j] + (size_t)g * n);
        }
    }
    status = pool.failed ? PRC_NO_MEMORY(context) : PRC_CHECK(context, table);
done:
    prc_pool_free(&pool);
    return status;
}
