/* What the exports of particular programs say about themselves, whichever reader brought them. */
#ifndef PRC_EXPORTS_H
#define PRC_EXPORTS_H

#include "table/sheet.h"

/* Whether the table is an export of MaxQuant or MetaboLights, whose samples are in columns. */
bool prc_export_has_samples_in_columns(const prc_sheet *sheet);
/* The column of MetaboLights' names, with its gaps filled from other columns; or -1. */
int prc_export_find_names(const prc_sheet *sheet);
/* Marks the columns that hold the best quantity of each sample, and counts them. It is 0 unless the
 * columns are named as MaxQuant names them. */
int prc_export_find_quantities(const prc_sheet *sheet, bool *samples);
/* The length of a quantity such as "LFQ intensity " at the start of a name, or 0. */
size_t prc_quantity_length(const char *name);
/* Marks the rows that a search of spectra has flagged as no real finds, and counts them. */
int prc_export_find_decoys(const prc_sheet *sheet, bool *decoys);

/* In an export of Qualtrics, sets aside the columns that hold no answers, and leaves out the
 * previews and tests. */
precisio_status prc_export_read_survey(prc_sheet *sheet);

#endif
