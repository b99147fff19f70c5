/* Files that are not plain delimited text. A build with PRC_TEXT_ONLY lacks those in binary/. */
#ifndef PRC_READ_FORMATS_H
#define PRC_READ_FORMATS_H

#include "io/read/text.h"

/* Refuses `size` bytes that came out of a file of `packed` bytes, if they pass the limit. */
precisio_status prc_check_expansion(prc_context *context, size_t packed, double size);

/* Replaces gzip's bytes by what they hold. */
precisio_status prc_gunzip(prc_context *context, prc_text *bytes);

/* A zip archive's entry as a temporary file, or NULL if it has none of that name. The caller closes
 * it, also after a failure. */
precisio_status prc_zip_unpack(prc_context *context, const prc_text *zip, const char *path,
                               FILE **file);

/* Writes a sheet of an .xlsx file (the first, if `sheet` is NULL) as text with tabs, a line for
 * each row. Its numbers get the decimal `*mark`, which the texts settle if it is 0. */
precisio_status prc_workbook_read(prc_context *context, const prc_text *bytes, const char *sheet,
                                  char *mark, prc_text *text);

/* Adds the columns of a file of SPSS or Stata to `table`. `encoding` is NULL for the file's own. */
precisio_status prc_package_read(prc_context *context, const prc_text *bytes, prc_format package,
                                 const char *encoding, precisio_value *table);

/* If the text holds its table between two markers, as GEO and mwTab files do, empties all other
 * lines and adds to `origin` the table `samples`, of the columns' names and labels. */
precisio_status prc_section_cut(prc_context *context, prc_text *text, precisio_value *origin);

/* The matrix of a folder of 10x Genomics, or NULL if `path` is none. */
const char *prc_market_in_folder(prc_pool *pool, const char *path);
bool prc_is_market(const prc_text *bytes);
/* Adds the columns of a Matrix Market file to `table`. With files of names beside `path`, its rows
 * are the samples. With none, it stays as it is written, and the user must have `oriented` it. */
precisio_status prc_market_read(prc_context *context, prc_pool *pool, const char *path,
                                prc_text *text, const char *encoding, bool oriented,
                                precisio_value *table);

/* If the lines from `first_line` on are aligned in columns, and that settles what their spaces
 * mean, replaces the text by the same with tabs and sets `*aligned`. */
precisio_status prc_text_align(prc_context *context, prc_text *text, size_t first_line,
                               bool *aligned);

/* Room for a date and time, such as 2024-03-09 14:30:00. */
enum { PRC_DATE_SIZE = 32 };
/* Spells a moment, given in days since 1970. It is empty outside the years 1 to 9999. */
void prc_spell_date(double days, char text[PRC_DATE_SIZE]);

#endif
