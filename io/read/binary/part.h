/* An XML part of a zip archive, as a stream of events: libarchive feeds expat. */
#ifndef PRC_READ_PART_H
#define PRC_READ_PART_H

#include "io/read/formats.h"

/* Tags come without their namespace. `close` gets the text since the last tag. Either may be NULL.
 */
typedef struct prc_part_visitor {
    precisio_status (*open)(void *user, const char *tag, const char **attributes);
    precisio_status (*close)(void *user, const char *tag, const char *text);
    void *user;
} prc_part_visitor;

precisio_status prc_part_read(prc_context *context, const prc_text *zip, const char *path,
                              const prc_part_visitor *visitor);
/* The attribute's value, or an empty text. */
const char *prc_part_attribute(const char **attributes, const char *name);

#endif
