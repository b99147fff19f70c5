/* Files, on Linux, macOS and the BSDs. */
#include "base/platform/files.h"

#ifndef _WIN32
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static int base(int within)
{
    return within == PRC_ANYWHERE ? AT_FDCWD : within;
}

static int open_within(int within, const char *name, int flags)
{
    return openat(base(within), name, flags | O_CLOEXEC | (within == PRC_ANYWHERE ? 0 : O_NOFOLLOW),
                  0666);
}

static void close_quietly(int descriptor)
{
    const int cause = errno;
    if (descriptor >= 0) {
        close(descriptor);
    }
    errno = cause;
}

static prc_file_facts facts_of(int failed, const struct stat *about)
{
    return failed ? (prc_file_facts){0}
                  : (prc_file_facts){true, S_ISREG(about->st_mode), (uint64_t)about->st_dev,
                                     about->st_ino};
}

static prc_file_facts look_at_open(int descriptor)
{
    struct stat about;
    return facts_of(fstat(descriptor, &about), &about);
}

prc_file_facts prc_file_look(int within, const char *name)
{
    struct stat about;
    const int flags = within == PRC_ANYWHERE ? 0 : AT_SYMLINK_NOFOLLOW;
    return facts_of(fstatat(base(within), name, &about, flags), &about);
}

prc_file_facts prc_file_look_at_input(void)
{
    return look_at_open(STDIN_FILENO);
}

FILE *prc_file_stream(int within, const char *name, bool create)
{
    const int descriptor =
        open_within(within, name, create ? O_WRONLY | O_CREAT | O_EXCL : O_RDONLY);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, create ? "w" : "r");
    if (!file) {
        close_quietly(descriptor);
    }
    return file;
}

bool prc_file_move(int from, int to, const char *name)
{
    return renameat(from, name, to, name) == 0;
}

int prc_directory_open(int within, const char *name)
{
    return open_within(within, name, O_RDONLY | O_DIRECTORY);
}

void prc_directory_close(int directory)
{
    close_quietly(directory);
}

bool prc_directory_make(int within, const char *name)
{
    return mkdirat(base(within), name, 0777) == 0;
}

void prc_directory_clear(int directory)
{
    const int own = prc_directory_open(directory, ".");
    DIR *listing = own < 0 ? NULL : fdopendir(own);
    if (!listing) {
        close_quietly(own);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        unlinkat(directory, entry->d_name, 0);
    }
    closedir(listing);
}

void prc_directory_remove(int within, const char *name)
{
    unlinkat(base(within), name, AT_REMOVEDIR);
}

/* NFS grants an exclusive lock only on a file that is open for writing. A holder removes the file
 * before it lets go, so a lock counts only if its file still has the name. */
int prc_lock_take(int within, const char *name)
{
    for (;;) {
        const int lock = open_within(within, name, O_RDWR | O_CREAT);
        if (lock < 0) {
            return -1;
        }
        if (flock(lock, LOCK_EX) == 0) {
            const prc_file_facts held = look_at_open(lock), named = prc_file_look(within, name);
            if (held.exists && named.exists && held.number == named.number) {
                return lock;
            }
        } else if (errno != ESTALE) { /* which is how NFS says that the file was removed */
            close_quietly(lock);
            return -1;
        }
        close(lock);
    }
}

void prc_lock_release(int within, const char *name, int lock)
{
    unlinkat(within, name, 0);
    flock(lock, LOCK_UN); /* closing is not enough if the host has forked meanwhile */
    close(lock);
}
#endif
