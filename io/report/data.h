/* The part of a result that the page draws, packed small. page/model.js reads it. */
#ifndef PRC_REPORT_DATA_H
#define PRC_REPORT_DATA_H

#include "precisio.h"

/* A new record, or NULL without memory:
 *   summary       the result's
 *   defaults      of the options, as texts
 *   texts         each text of the tables, once
 *   tables        for each, its `total` of rows and its `columns`; a column of texts is a record
 *                 of `codes` into `texts`. A long table keeps only its most telling rows.
 *   comembership  a letter for each pair (i < j, by j and then i), from a for 0 to u for 1 */
precisio_value *prc_report_data(const precisio_value *result);

#endif
