/* An output folder, whose result is replaced whole or not at all. */
#ifndef PRC_FOLDER_H
#define PRC_FOLDER_H

#include <stdio.h>

#include "base/context.h"
#include "base/platform/files.h"

/* The file that lists all of a result's files under "files", and has "program": "precisio". */
#define PRC_SUMMARY_FILE "summary.json"

typedef struct prc_folder {
    const char *path;
    const precisio_value *inputs; /* NULL, or the paths that the run read, which must survive */
    precisio_value *earlier;      /* the files of the result that is there now */
    precisio_value *files;        /* those of the new one, with any earlier file that is an input */
    int home, staged;             /* descriptors of the folder and of where new files wait */
    int lock;
    bool made; /* the folder did not exist before */
} prc_folder;

/* The file behind an input's path, where "-" is standard input. */
prc_file_facts prc_input_look(const char *path);

/* Makes the folder if need be, and locks it. Close it whether or not this succeeds. */
precisio_status prc_folder_open(prc_context *context, const char *path,
                                const precisio_value *inputs, prc_folder *folder);
/* Refuses a name that would replace an input, or a file that Precisio did not write. */
precisio_status prc_folder_claim(prc_context *context, const prc_folder *folder, const char *name);
/* Claims a name and starts its file, out of sight. */
precisio_status prc_folder_start(prc_context *context, prc_folder *folder, const char *name,
                                 FILE **file);
/* Closes that file. Returns `status`, or if that is good, whether all of the file was written. */
precisio_status prc_folder_finish(prc_context *context, const prc_folder *folder, const char *name,
                                  FILE *file, precisio_status status);
/* Puts the new files, of which the last must be the summary, in place of the earlier ones. */
precisio_status prc_folder_commit(prc_context *context, prc_folder *folder);
/* Undoes whatever was not committed. */
void prc_folder_close(prc_folder *folder);

/* A regular file of an open directory, for reading, or NULL. Without memory `errno` is ENOMEM. */
FILE *prc_folder_stream(int directory, const char *name);
/* Adds the `summary` in a file, which may be NULL, to `result`, closes the file, and returns
 * whether Precisio wrote it. */
bool prc_summary_read(FILE *file, precisio_value *result);

#endif
