/* Rows that share a subject: the column that says so, and the level of the network. */
#include "base/phrase.h"
#include "table/cell.h"
#include "table/likeness.h"

enum {
    FEWEST_SUBJECTS = 8, /* fewer levels, with no name to go by, are groups or batches */
    MOST_VISITS = 30,
    FEW_THIRD_ROWS = 10 /* fewer than one subject in this many */
};
/* The standard errors by which a subject's rows must be alike: where a name or the table's design
 * says that there are subjects, and in a column that is only shaped so. */
static const double IF_SAID = 2, IF_SHAPED = 4;
/* Replicates share more of their variance than this. Visits often share about half. */
static const double MOST_VARIANCE = 2.0 / 3;

/* Whether each level has each occasion at most once. */
static bool is_panel(const prc_sheet *sheet, const prc_levels *levels)
{
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        prc_arrangement a;
        if (c->content == PRC_OCCASIONS &&
            prc_sheet_arrange(sheet, levels->of_row, c->numbers, &a) == PRECISIO_OK && !a.tied) {
            return true;
        }
    }
    return false;
}

/* The evidence that it would take, or infinity for a column that cannot hold subjects. */
static double evidence_needed(const prc_sheet *sheet, const prc_sheet_column *column,
                              const prc_levels *levels)
{
    int rows = 0;
    for (int k = 0; k < levels->count; k++) {
        rows += levels->sizes[k];
    }
    if (levels->count < 3 || prc_cell_date(levels->labels[0], &(double){0})) {
        return INFINITY;
    }
    if (prc_names_identifiers(column->name, false)) { /* a few repeats are slips */
        return 10 * (rows - levels->count) >= rows ? IF_SAID : INFINITY;
    }
    const double visits = (double)rows / levels->count;
    if (visits >= 1.5 && is_panel(sheet, levels)) {
        return IF_SAID;
    }
    return levels->count >= FEWEST_SUBJECTS && visits >= 1.5 &&
                   visits <= fmin(MOST_VISITS, levels->count) && !prc_names_codes(column->name)
               ? IF_SHAPED
               : INFINITY;
}

/* `*merit` is positive if the column pairs the groups' rows, or if its rows are alike. A name
 * counts for more than any likeness. A row with no label is a subject of its own. */
static precisio_status weigh(const prc_sheet *sheet, const prc_sheet_column *column,
                             prc_levels *levels, double *merit)
{
    precisio_status status;
    prc_arrangement arrangement;
    prc_likeness likeness;
    PRC_TRY(prc_sheet_levels(sheet, column, levels));
    const double needed = evidence_needed(sheet, column, levels);
    if (isinf(needed)) {
        return status;
    }
    for (int i = 0; i < sheet->rows; i++) {
        if (sheet->member[i] >= 0 && levels->of_row[i] < 0) {
            levels->of_row[i] = levels->count++;
        }
    }
    PRC_TRY(prc_sheet_arrange(sheet, levels->of_row, NULL, &arrangement));
    PRC_TRY(prc_sheet_likeness(sheet, &arrangement, PRC_OF_SETS, &likeness));
    if (arrangement.sets == arrangement.count || likeness.correlation > needed * likeness.error) {
        *merit = 1 + likeness.correlation + 10 * (needed == IF_SAID) +
                 10 * prc_names_identifiers(column->name, false);
    }
done:
    return status;
}

static precisio_status guess_subjects(prc_sheet *sheet)
{
    precisio_status status = PRECISIO_OK;
    prc_sheet_column *best = NULL;
    double most = 0;
    for (prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        prc_levels levels = {0};
        double merit = 0;
        if (c->role == PRC_LABEL && !(c->uses & ~(unsigned)PRC_JOINS) && c->content >= PRC_WORDS &&
            !prc_names_dates(c->name) && !prc_names_occasions(c->name) &&
            c->content != PRC_OCCASIONS) {
            PRC_TRY(weigh(sheet, c, &levels, &merit));
        }
        if (merit > most) {
            best = c, most = merit;
            sheet->subject = levels.of_row;
            sheet->subject_count = levels.count;
        }
    }
    if (best) {
        prc_sheet_cast(best, PRC_SUBJECT, "its rows belong together");
        prc_note(sheet->context, "Took %s to name the subjects, as --subject would.",
                 prc_phrase_quote(sheet->pool, best->name));
    }
done:
    return status;
}

/* The sheet with only the variables that vary within some subject. */
static prc_sheet look_within(const prc_sheet *sheet, const prc_arrangement *a)
{
    prc_sheet within = *sheet;
    within.variables = PRC_NEW(sheet->pool, prc_sheet_column *, sheet->p);
    within.p = 0;
    for (int j = 0; within.variables && j < sheet->p; j++) {
        const double *x = sheet->variables[j]->numbers;
        bool varies = false;
        for (const int *row = a->rows + 1; row < a->rows + a->count && !varies; row++) {
            varies = a->set[*row] == a->set[row[-1]] && fabs(x[*row] - x[row[-1]]) > 0;
        }
        within.variables[within.p] = sheet->variables[j];
        within.p += varies;
    }
    return within;
}

/* Whether so few subjects have a third row that their means cannot be told from a lag. */
static bool has_two_waves(const prc_arrangement *a)
{
    int twice = 0, thrice = 0;
    for (int k = 1, earlier = 0; k < a->count; k++) {
        earlier = a->set[a->rows[k]] == a->set[a->rows[k - 1]] ? earlier + 1 : 0;
        twice += earlier == 1;
        thrice += earlier == 2;
    }
    return FEW_THIRD_ROWS * thrice < twice;
}

/* A few rows with no occasion to tell them apart may be replicates of one sample. */
static bool may_be_replicates(const prc_sheet *sheet, const prc_arrangement *a)
{
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        if (c->role != PRC_VARIABLE && c->role != PRC_SUBJECT && c->role != PRC_GROUP &&
            (prc_names_occasions(c->name) || prc_names_dates(c->name))) {
            return false;
        }
    }
    return a->count <= MOST_VISITS * a->sets;
}

/* Unless told, the level is within subjects where that leaves two variables and at least half as
 * many rows, and the rows are no replicates. What never changes within a
 * subject then has no part in the network. */
static precisio_status choose_level(prc_sheet *sheet, bool timed)
{
    precisio_status status;
    prc_arrangement arrangement;
    prc_likeness likeness = {0};
    const int asked = sheet->options->level;
    PRC_TRY(prc_sheet_arrange(sheet, sheet->subject, NULL, &arrangement));
    const int repeats = arrangement.count - arrangement.sets;
    if (repeats == 0) {
        return asked < 0
                   ? PRECISIO_OK
                   : PRC_REFUSE(sheet->context,
                                "--level would have no effect, since no subject has two rows%s",
                                sheet->labels ? " in one group" : "");
    }
    if (timed && asked != PRC_LEVEL_BETWEEN && has_two_waves(&arrangement)) {
        prc_note(
            sheet->context,
            "Two waves cannot tell a subject's mean from a lag, so this is the plain "
            "cross-lagged model: lasting differences between subjects are part of its effects.");
        return asked < 0
                   ? PRECISIO_OK
                   : PRC_REFUSE(sheet->context, "--level within needs a third wave in a series: "
                                                "with two, leave out --level or the order in time");
    }
    const prc_sheet varying = look_within(sheet, &arrangement);
    if (asked < 0 && !timed && varying.p >= 2 && may_be_replicates(sheet, &arrangement)) {
        PRC_TRY(prc_sheet_likeness(&varying, &arrangement, PRC_OF_SETS, &likeness));
    }
    const bool alike = likeness.correlation > MOST_VARIANCE;
    const bool within = timed || (2 * repeats >= arrangement.sets && !alike && varying.p >= 2);
    sheet->level = asked >= 0 ? asked : within ? PRC_LEVEL_WITHIN : PRC_LEVEL_BETWEEN;
    prc_note(sheet->context,
             sheet->level == PRC_LEVEL_WITHIN
                 ? "The network is within subjects: each of the %d has a mean of its own%s."
                 : "The network is between subjects: it is of the true means of the %d%s.",
             sheet->subject_count, alike ? ", which have most of the variance" : "");
    if (sheet->level == PRC_LEVEL_WITHIN) {
        PRC_TRY(prc_sheet_drop_constants(sheet, arrangement.set, arrangement.sets,
                                         "constant within every subject"));
        status = prc_sheet_check_size(sheet);
    }
done:
    return status;
}

precisio_status prc_sheet_find_subjects(prc_sheet *sheet)
{
    precisio_status status = PRECISIO_OK;
    bool timed = sheet->options->series;
    sheet->level = PRC_LEVEL_ROWS;
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        prc_levels levels;
        timed |= (c->uses & PRC_TIMES) != 0;
        if (c->uses & PRC_SUBJECTS) {
            PRC_TRY(prc_sheet_levels(sheet, c, &levels));
            sheet->subject = levels.of_row;
            sheet->subject_count = levels.count;
        }
    }
    if (!sheet->subject && !sheet->options->no_checks) {
        PRC_TRY(guess_subjects(sheet));
    }
    if (!sheet->subject && !sheet->options->no_checks && !timed) {
        PRC_TRY(prc_sheet_find_replicates(sheet));
    }
    if (sheet->subject) {
        status = choose_level(sheet, timed);
    } else if (sheet->options->level >= 0) {
        return PRC_REFUSE(sheet->context, "--level needs --subject, the column of subjects");
    }
done:
    return status;
}
