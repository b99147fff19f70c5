/* Files, on Linux, macOS and the BSDs. */
#include "base/platform/files.h"

#ifndef _WIN32
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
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

static bool has_name(int within, const char *name, int descriptor)
{
    const prc_file_facts held = look_at_open(descriptor), named = prc_file_look(within, name);
    return held.exists && named.exists && held.number == named.number;
}

/* Whoever creates the file holds the lock, with no need of the system's locks. If it gets one of
 * those too, it gives the file a byte: that tells others to wait for the system's lock, and to take
 * the file over if its maker has died. A holder removes the file before it lets go.
 *
 * Fails with EBUSY if the file is another's, and with EAGAIN if that was just removed. */
static int try_lock(int within, const char *name)
{
    /* NFS grants an exclusive lock only on a file that is open for writing. */
    int lock = open_within(within, name, O_RDWR | O_CREAT | O_EXCL);
    if (lock >= 0) {
        if (flock(lock, LOCK_EX) == 0 && ftruncate(lock, 1) != 0) {
            flock(lock, LOCK_UN);
        }
        return lock;
    }
    if (errno != EEXIST) {
        return -1;
    }
    struct stat about;
    if ((lock = open_within(within, name, O_RDWR)) < 0) {
        errno = errno == ENOENT || errno == ESTALE ? EAGAIN : errno;
    } else if (flock(lock, LOCK_EX) != 0) {
        errno = errno == EINTR ? EINTR : errno == ESTALE ? EAGAIN : EBUSY;
    } else if (!has_name(within, name, lock)) {
        errno = EAGAIN;
    } else if (fstat(lock, &about) == 0 && about.st_size > 0) {
        return lock;
    } else {
        errno = EBUSY;
    }
    close_quietly(lock);
    return -1;
}

int prc_lock_take(int within, const char *name)
{
    enum { POLLS = 500, POLL_NANOSECONDS = 20000000 };
    for (int polls = 0;; polls += errno == EBUSY) {
        const int lock = try_lock(within, name);
        if (lock >= 0 || (errno != EBUSY && errno != EAGAIN) || polls == POLLS ||
            nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL) != 0) {
            return lock;
        }
    }
}

void prc_lock_release(int within, const char *name, int lock)
{
    unlinkat(within, name, 0);
    flock(lock, LOCK_UN); /* closing is not enough if the host has forked meanwhile */
    close(lock);
}
#endif
