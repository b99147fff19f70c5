/* A row is worth less than an independent one where one lag leaves memory, and where subjects
 * differ in the effects that the model gives them all. */
#include <math.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/moments.h"
#include "base/vector.h"
#include "observe/panel/sweep.h"

/* The news are compared over up to this many rows. */
enum { LONGEST_LAG = 20 };

/* Bartlett's (1935) factor on the variance of the products of two variables' news: the mean
 * over all pairs. It is 1 where one lag leaves the news with no memory. */
static double inflate_by_memory(const prc_sweep *sweep)
{
    const prc_panel *panel = sweep->panel;
    const size_t rows = (size_t)panel->rows, p = (size_t)sweep->p;
    double sums[LONGEST_LAG + 1] = {0}, squares[LONGEST_LAG + 1] = {0}, inflation = 1;
    for (const double *news = sweep->news; news < sweep->news + rows * p; news += rows) {
        double products[LONGEST_LAG + 1] = {0};
        for (size_t t = 0; t < rows; t++) {
            for (size_t k = 0; k <= LONGEST_LAG && panel->follows[t - k]; k++) {
                products[k] += news[t] * news[t - k];
            }
        }
        for (int k = 1; k <= LONGEST_LAG && products[0] > 0; k++) {
            sums[k] += products[k] / products[0];
            squares[k] += pow(products[k] / products[0], 2);
        }
    }
    for (int k = 1; k <= LONGEST_LAG; k++) {
        inflation += (sums[k] * sums[k] - squares[k]) / (double)prc_pair_count(sweep->p);
    }
    return inflation;
}

/* Copies a table's rows from so many places back, with zeros in those that start a run, and columns
 * of length 1. */
static void take_columns(const prc_sweep *sweep, const double *table, size_t back, double *copy)
{
    const size_t rows = (size_t)sweep->panel->rows;
    for (int j = 0; j < sweep->p; j++, table += rows, copy += rows) {
        for (size_t t = 0; t < rows; t++) {
            copy[t] = sweep->panel->follows[t] ? table[t - back] : 0;
        }
        const double norm = prc_norm(sweep->panel->rows, copy);
        for (size_t t = 0; norm > 0 && t < rows; t++) {
            copy[t] /= norm;
        }
    }
}

/* The squares of the products of two different columns, over some rows, about their share of all.
 */
static double square_products(const prc_sweep *sweep, const double *x, const double *y, int count,
                              double share, const double *all, double *products)
{
    const int p = sweep->p, rows = sweep->panel->rows;
    dgemm_("T", "N", &p, &p, &count, &(double){1}, x, &rows, y, &rows, &(double){0}, products, &p,
           1, 1);
    prc_vector()->axpy(all ? prc_square(p) : 0, -share, all, products);
    for (size_t j = 0; j < (size_t)p; j++) {
        products[j * p + j] = 0;
    }
    return prc_vector()->dot(prc_square(p), products, products);
}

/* The design effect: how much more those products vary between subjects than between rows. */
static double inflate_by_subjects(const prc_sweep *sweep, const double *x, const double *y)
{
    const prc_panel *panel = sweep->panel;
    const size_t rows = (size_t)panel->rows;
    double *all = sweep->squares[0], of_subjects = 0, kept = 1;
    double of_rows = -square_products(sweep, x, y, panel->rows, 0, NULL, all) / panel->news;
    for (int first = 0, end = 0; first < panel->rows; first = end) {
        double share = 0;
        for (; end < panel->rows && panel->subject[end] == panel->subject[first]; end++) {
            double xx = 0, yy = 0;
            for (size_t cell = (size_t)end; cell < rows * sweep->p; cell += rows) {
                xx += x[cell] * x[cell], yy += y[cell] * y[cell];
                of_rows -= pow(x[cell] * y[cell], 2);
            }
            of_rows += xx * yy;
            share += (double)panel->follows[end] / panel->news;
        }
        of_subjects += square_products(sweep, x + first, y + first, end - first, share, all,
                                       sweep->squares[1]);
        kept -= share * share;
    }
    return kept * of_rows > 0 ? of_subjects / kept / of_rows : 1;
}

void prc_worth_measure(const prc_sweep *sweep)
{
    prc_panel *panel = sweep->panel;
    const double memory = fmax(inflate_by_memory(sweep), 1);
    double *news = sweep->tables[0], *earlier = sweep->tables[1];
    panel->worth = panel->lags.worth = 1 / memory;
    if (panel->subjects > 1) {
        take_columns(sweep, sweep->news, 0, news);
        take_columns(sweep, panel->departures, 1, earlier);
        panel->worth = 1 / fmax(memory, inflate_by_subjects(sweep, news, news));
        panel->lags.worth = 1 / fmax(memory, inflate_by_subjects(sweep, news, earlier));
    }
}
