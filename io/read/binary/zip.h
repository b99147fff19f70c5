/* The entries of a zip archive in memory. */
#ifndef PRC_READ_ZIP_H
#define PRC_READ_ZIP_H

#include <archive.h>

#include "io/read/formats.h"

/* Opens a new reader at an entry. Gives ARCHIVE_OK, ARCHIVE_EOF if there is none, or an error. */
int prc_zip_find(struct archive *archive, const prc_text *zip, const char *path);

#endif
