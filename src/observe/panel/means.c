/* The subjects' means and the covariates' effects, each for all variables at once. Their centre has
 * a flat prior, and so have the effects, but for those on items: see predictors.c. */
#include <string.h>

#include "base/matrix.h"
#include "base/vector.h"
#include "observe/panel/sweep.h"

/* The precision of a shift is a sum of those of the three levels, of A'K with its transpose, and of
 * A'KA, with these weights; and on its diagonal, the prior of an effect on an item. */
enum { CARRIED = PRC_PANEL_LEVELS, TWICE, ITEMS, PARTS };

typedef struct shifter {
    const prc_sweep *sweep;
    double factored[PARTS]; /* the weights behind `root`, which subjects often share */
    double *root, *shift;
    double *sums[PRC_PANEL_LEVELS + 1]; /* that each level's precision multiplies, and A'K */
} shifter;

static void factorize(shifter *s, const double *parts)
{
    const prc_sweep *sweep = s->sweep;
    const size_t p = (size_t)sweep->p;
    memcpy(s->factored, parts, sizeof s->factored);
    memset(s->root, 0, p * p * sizeof(double));
    for (int level = 0; level < PRC_PANEL_LEVELS; level++) {
        prc_vector()->axpy(parts[level] != 0 ? p * p : 0, parts[level], sweep->precisions[level],
                           s->root);
    }
    for (size_t i = 0; i < p; i++) {
        for (size_t j = 0; parts[TWICE] != 0 && j <= i; j++) {
            s->root[i * p + j] +=
                parts[TWICE] * sweep->twice[i * p + j] -
                parts[CARRIED] * (sweep->carried[i * p + j] + sweep->carried[j * p + i]);
        }
        s->root[i * p + i] += sweep->panel->cells.unitless[i] ? parts[ITEMS] : 0;
    }
    prc_matrix_cholesky(sweep->p, s->root, NULL);
}

/* Writes `shift`, and adds it to the `slopes` unless those are NULL. */
static void draw_shift(shifter *s, const double *parts, double *slopes)
{
    const prc_vector_kernels *vector = prc_vector();
    const prc_sweep *sweep = s->sweep;
    const size_t p = (size_t)sweep->p;
    bool same = true;
    for (int k = 0; k < PARTS; k++) {
        same &= parts[k] == s->factored[k];
    }
    if (!same) {
        factorize(s, parts);
    }
    for (size_t j = 0; j < p; j++) {
        double pull = slopes && sweep->panel->cells.unitless[j] ? -parts[ITEMS] * slopes[j] : 0;
        for (int level = 0; level < PRC_PANEL_LEVELS; level++) {
            pull += parts[level] != 0
                        ? vector->dot(p, sweep->precisions[level] + j * p, s->sums[level])
                        : 0;
        }
        pull -= parts[TWICE] != 0 ? vector->dot(p, sweep->carried + j * p, s->sums[CARRIED]) : 0;
        s->shift[j] = (pull - vector->dot(j, s->root + j * p, s->shift)) / s->root[j * p + j];
    }
    for (size_t j = 0; j < p; j++) {
        s->shift[j] += prc_random_normal(sweep->random);
    }
    for (size_t j = p; j-- > 0;) {
        s->shift[j] /= s->root[j * p + j];
        vector->axpy(j, -s->shift[j], s->root + j * p, s->shift);
    }
    if (slopes) {
        vector->axpy(p, 1, s->shift, slopes);
    }
}

/* Moves the effect of a predictor `z` out of the rows from `first` to `end`, which are whole runs.
 * `parts` comes with the prior's. */
static void shift_rows(shifter *s, const double *z, int first, int end, double *parts,
                       double *slopes)
{
    const prc_vector_kernels *vector = prc_vector();
    const prc_sweep *sweep = s->sweep;
    prc_panel *panel = sweep->panel;
    const size_t p = (size_t)sweep->p, count = (size_t)(end - first);
    double *starts = sweep->tables[0], *now = sweep->tables[1];
    double *before = sweep->vectors[5], *earlier = sweep->vectors[6];
    for (int t = first, k = 0; t < end; t++, k++) {
        earlier[k] = panel->follows[t] ? z[t - 1] : 0;
        starts[k] = panel->follows[t] ? 0 : z[t];
        now[k] = sweep->weights[t] * z[t];
        before[k] = sweep->weights[t] * earlier[k];
        parts[PRC_OF_FIRSTS] += starts[k] * z[t];
        parts[PRC_OF_NEWS] += now[k] * z[t];
        parts[CARRIED] += now[k] * earlier[k];
        parts[TWICE] += before[k] * earlier[k];
    }
    for (size_t j = 0; j < p; j++) {
        const double *news = sweep->news + j * panel->rows + first;
        s->sums[PRC_OF_FIRSTS][j] = vector->dot(count, starts, news);
        s->sums[PRC_OF_NEWS][j] = vector->dot(count, now, news);
        s->sums[CARRIED][j] = vector->dot(count, before, news);
    }
    draw_shift(s, parts, slopes);
    for (size_t j = 0; j < p; j++) {
        const size_t at = j * panel->rows + first;
        vector->axpy(count, -s->shift[j], z + first, panel->departures + at);
        vector->axpy(count, -s->shift[j], z + first, sweep->news + at);
        if (parts[TWICE] != 0) {
            vector->axpy(count, vector->dot(p, panel->lags.effects + j * p, s->shift), earlier,
                         sweep->news + at);
        }
    }
}

static void draw_subjects(shifter *s, const double *ones)
{
    const prc_sweep *sweep = s->sweep;
    prc_panel *panel = sweep->panel;
    const size_t subjects = (size_t)panel->subjects;
    for (int first = 0, end = 0; first < panel->rows; first = end) {
        const int subject = panel->subject[first];
        const double weight = sweep->subject_weights[subject];
        while (end < panel->rows && panel->subject[end] == subject) {
            end++;
        }
        for (int j = 0; j < sweep->p; j++) {
            s->sums[PRC_OF_MEANS][j] = -weight * panel->means[j * subjects + subject];
        }
        shift_rows(s, ones, first, end, (double[PARTS]){[PRC_OF_MEANS] = weight}, NULL);
        for (int j = 0; j < sweep->p; j++) {
            panel->means[j * subjects + subject] += s->shift[j];
        }
    }
}

/* The same for a predictor of the subjects, and their means. */
static void shift_means(shifter *s, const double *z, double prior, double *slopes)
{
    const prc_sweep *sweep = s->sweep;
    const size_t subjects = (size_t)sweep->panel->subjects;
    double *weighted = sweep->tables[0], *means = sweep->panel->means;
    const double *surveyed = sweep->surveyed[PRC_OF_MEANS];
    double parts[PARTS] = {[ITEMS] = prior};
    for (size_t k = 0; k < subjects; k++) {
        weighted[k] = sweep->subject_weights[k] * z[k] * (surveyed ? surveyed[k] : 1);
        parts[PRC_OF_MEANS] += weighted[k] * z[k];
    }
    for (int j = 0; j < sweep->p; j++) {
        s->sums[PRC_OF_MEANS][j] = prc_vector()->dot(subjects, weighted, means + j * subjects);
    }
    draw_shift(s, parts, slopes);
    for (int j = 0; j < sweep->p; j++) {
        prc_vector()->axpy(subjects, -s->shift[j], z, means + j * subjects);
    }
}

/* The centre moves twice: against the rows, which is quick where subjects differ little, and
 * against their means, which is quick where they differ much. */
void prc_means_draw(const prc_sweep *sweep)
{
    const prc_panel *panel = sweep->panel;
    const size_t p = (size_t)sweep->p;
    double *const *v = sweep->vectors;
    const double *ones = sweep->ones;
    shifter s = {sweep, {0}, sweep->squares[0], v[0], {v[1], v[2], v[3], v[4]}};
    if (panel->subjects > 0) {
        shift_rows(&s, ones, 0, panel->rows, (double[PARTS]){0}, NULL);
    }
    for (size_t a = 0; a < (size_t)panel->within.terms; a++) {
        shift_rows(&s, panel->within.basis + a * panel->rows, 0, panel->rows,
                   (double[PARTS]){[ITEMS] = (double)panel->within.terms / panel->rows},
                   panel->within.slopes + a * p);
    }
    if (panel->subjects > 1) {
        draw_subjects(&s, ones);
        shift_means(&s, ones, 0, NULL);
    }
    for (size_t a = 0; a < (size_t)panel->between.terms; a++) {
        shift_means(&s, panel->between.basis + a * panel->subjects,
                    (double)panel->between.terms / panel->subjects, panel->between.slopes + a * p);
    }
}
