/* Files, for io/ alone. A name is looked up `within` an open directory, where links are never
 * followed, or as any path from PRC_ANYWHERE. Names are UTF-8 on Windows. A failure sets errno. */
#ifndef PRC_FILES_H
#define PRC_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef _WIN32
#define PRC_SEPARATORS "/\\"
#define PRC_QUOTA_EXCEEDED EFBIG
#else
#define PRC_SEPARATORS "/"
#define PRC_QUOTA_EXCEEDED EDQUOT
#endif

enum { PRC_ANYWHERE = -2 };

typedef struct prc_file_facts {
    bool exists, regular;
    uint64_t device, number; /* together they tell one file from every other */
} prc_file_facts;

prc_file_facts prc_file_look(int within, const char *name);
prc_file_facts prc_file_look_at_input(void);
/* A binary stream that reads a file, or that writes one which must not exist yet. */
FILE *prc_file_stream(int within, const char *name, bool create);
bool prc_file_move(int from, int to, const char *name);

/* Gives -1 on failure, which may be closed too. */
int prc_directory_open(int within, const char *name);
void prc_directory_close(int directory);
bool prc_directory_make(int within, const char *name);
/* Removes the files in a directory. */
void prc_directory_clear(int directory);
/* Removes an empty directory. */
void prc_directory_remove(int within, const char *name);

/* Waits until no other process or thread has the lock of that name, which is a file for as long as
 * it is held. A process that dies lets go, unless its file system has no locks: the wait then ends
 * after ten seconds, with EBUSY. Gives -1 on failure, with EINTR after a signal. */
int prc_lock_take(int within, const char *name);
void prc_lock_release(int within, const char *name, int lock);

#endif
