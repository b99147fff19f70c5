/* New files are written in a hidden folder. A commit moves the earlier files to a second hidden
 * folder, the summary first, and the new ones into place, the summary last. So a summary only ever
 * stands beside its own files, and a commit that was cut short can be undone from what it left. */
#include "io/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <limits.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/value.h"

static const char STAGED[] = ".precisio-new", RETIRED[] = ".precisio-old";

static bool is_plain(const char *name)
{
    return name && name[0] && name[0] != '.' && !strchr(name, '/');
}

static bool exists(int directory, const char *name)
{
    struct stat about;
    return fstatat(directory, name, &about, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool is_regular(int directory, const char *name)
{
    struct stat about;
    return fstatat(directory, name, &about, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(about.st_mode);
}

static bool contains(const precisio_value *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->texts[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_input(const prc_folder *folder, const char *name)
{
    struct stat file, input;
    if (!folder->inputs || fstatat(folder->home, name, &file, 0) != 0) {
        return false;
    }
    for (size_t i = 0; i < folder->inputs->count; i++) {
        const char *path = folder->inputs->texts[i];
        const int failed =
            strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(path, &input);
        if (!failed && input.st_dev == file.st_dev && input.st_ino == file.st_ino) {
            return true;
        }
    }
    return false;
}

static int open_inner(int home, const char *name)
{
    return openat(home, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void close_if_open(int descriptor)
{
    if (descriptor >= 0) {
        close(descriptor);
    }
}

static FILE *open_file(int directory, const char *name, int flags, const char *mode)
{
    const int descriptor = openat(directory, name, flags | O_CLOEXEC, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, mode);
    if (!file) {
        close_if_open(descriptor);
    }
    return file;
}

/* The files that a directory's summary lists: none unless Precisio wrote it. NULL without memory.
 */
static precisio_value *read_list(int directory)
{
    precisio_value *names = prc_value_new_array(PRECISIO_TEXTS, 1, &(size_t){0});
    errno = 0;
    FILE *file = is_regular(directory, PRC_SUMMARY_FILE)
                     ? open_file(directory, PRC_SUMMARY_FILE, O_RDONLY, "r")
                     : NULL;
    json_t *summary = file ? json_loadf(file, 0, NULL) : NULL;
    const bool starved = !summary && errno == ENOMEM;
    const char *program = json_string_value(json_object_get(summary, "program"));
    const json_t *files = json_object_get(summary, "files");
    if (program && strcmp(program, "precisio") == 0) {
        prc_value_append_text(names, PRC_SUMMARY_FILE);
        for (size_t i = 0; i < json_array_size(files); i++) {
            const char *name = json_string_value(json_array_get(files, i));
            if (is_plain(name) && strcmp(name, PRC_SUMMARY_FILE) != 0) {
                prc_value_append_text(names, name);
            }
        }
    }
    json_decref(summary);
    if (file) {
        fclose(file);
    }
    if (starved || (names && names->failed)) {
        precisio_value_free(names);
        return NULL;
    }
    return names;
}

/* Removes one of the two hidden folders with its files. */
static void remove_inner(int home, const char *name)
{
    const int inner = open_inner(home, name);
    DIR *listing = inner < 0 ? NULL : fdopendir(inner);
    if (!listing) {
        close_if_open(inner);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        unlinkat(inner, entry->d_name, 0);
    }
    closedir(listing);
    unlinkat(home, name, AT_REMOVEDIR);
}

/* Moves a regular file, unless there is none or its place is taken. False if moving it failed. */
static bool move(int from, int to, const char *name)
{
    return !is_regular(from, name) || exists(to, name) || renameat(from, name, to, name) == 0;
}

/* Takes the new files back out, then brings the earlier ones back, their summary last. A file that
 * both results list and that was never retired is an input, or has not moved yet: it stays. */
static bool undo(int home, int staged, int retired)
{
    precisio_value *fresh = read_list(staged), *earlier = read_list(retired);
    bool moved = fresh && earlier && fresh->count > 0 &&
                 (earlier->count > 0 || !exists(retired, PRC_SUMMARY_FILE));
    for (size_t i = 0; moved && i < fresh->count; i++) {
        const char *name = fresh->texts[i];
        moved = (contains(earlier, name) && !exists(retired, name)) || move(home, staged, name);
    }
    for (size_t i = moved ? earlier->count : 0; moved && i-- > 0;) {
        moved = move(retired, home, earlier->texts[i]);
    }
    precisio_value_free(fresh);
    precisio_value_free(earlier);
    return moved;
}

/* Undoes any commit that did not finish, then clears the hidden folders. It may itself be cut short
 * and run again. */
static bool settle(int home)
{
    const int staged = open_inner(home, STAGED), retired = open_inner(home, RETIRED);
    const bool unfinished = staged >= 0 && retired >= 0 && exists(staged, PRC_SUMMARY_FILE) &&
                            !exists(home, PRC_SUMMARY_FILE);
    const bool settled = !unfinished || undo(home, staged, retired);
    close_if_open(staged);
    close_if_open(retired);
    if (settled) {
        remove_inner(home, RETIRED);
        remove_inner(home, STAGED);
    }
    return settled;
}

/* Returns whether the last part of the path was made. */
static bool make_path(const char *path)
{
    char parent[PATH_MAX];
    for (size_t end = 1; end < sizeof parent && path[end - 1] && path[end]; end++) {
        if (path[end] == '/' && path[end + strspn(path + end, "/")]) {
            snprintf(parent, end + 1, "%s", path);
            mkdir(parent, 0777);
        }
    }
    return mkdir(path, 0777) == 0;
}

/* A full or failing disk is not the user's mistake. A path that cannot be a folder is. */
static precisio_status refuse_folder(prc_context *context, const char *path, int cause)
{
    prc_explain(context, "cannot write into the folder '%s': %s", path, strerror(cause));
    return cause == ENOSPC || cause == EDQUOT || cause == EIO ? PRECISIO_FAILED
                                                              : PRECISIO_BAD_INPUT;
}

precisio_status prc_folder_open(prc_context *context, const char *path,
                                const precisio_value *inputs, prc_folder *folder)
{
    *folder = (prc_folder){.path = path, .inputs = inputs, .home = -1, .staged = -1};
    folder->made = make_path(path);
    const int unmade = folder->made ? EEXIST : errno;
    const int home = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (home < 0) {
        return refuse_folder(context, path, unmade == EEXIST ? errno : unmade);
    }
    /* Two runs take turns. A file system that has no locks is used without. */
    if (flock(home, LOCK_EX) != 0 && errno == EINTR) {
        close(home);
        prc_explain(context, "interrupted");
        return PRECISIO_CANCELLED;
    }
    folder->home = home;
    if (!settle(home)) {
        return PRC_FAIL(context, "cannot restore the earlier result from %s/%s", path, RETIRED);
    }
    if (mkdirat(home, STAGED, 0777) != 0 || (folder->staged = open_inner(home, STAGED)) < 0) {
        return refuse_folder(context, path, errno);
    }
    folder->earlier = read_list(home);
    folder->files = prc_value_new_array(PRECISIO_TEXTS, 1, &(size_t){0});
    if (!folder->earlier || !folder->files) {
        return PRC_NO_MEMORY(context);
    }
    for (size_t i = 0; i < folder->earlier->count; i++) {
        if (is_input(folder, folder->earlier->texts[i])) {
            prc_value_append_text(folder->files, folder->earlier->texts[i]);
        }
    }
    return folder->files->failed ? PRC_NO_MEMORY(context)
                                 : prc_folder_claim(context, folder, PRC_SUMMARY_FILE);
}

precisio_status prc_folder_claim(prc_context *context, const prc_folder *folder, const char *name)
{
    if (!is_plain(name)) {
        return PRC_REFUSE(context, "'%s' cannot be the name of a result's file", name);
    }
    if (is_input(folder, name)) {
        return PRC_REFUSE(context,
                          "%s/%s is this run's input, and the result would replace it: choose "
                          "another folder",
                          folder->path, name);
    }
    if (exists(folder->home, name) &&
        !(is_regular(folder->home, name) && contains(folder->earlier, name))) {
        return PRC_REFUSE(context,
                          "%s/%s is not part of an earlier result, and this one would replace it: "
                          "move it, or choose another folder",
                          folder->path, name);
    }
    return PRECISIO_OK;
}

static precisio_status fail_file(prc_context *context, const prc_folder *folder, const char *name)
{
    return PRC_FAIL(context, "cannot write %s/%s: %s. The folder is as it was", folder->path, name,
                    strerror(errno));
}

precisio_status prc_folder_start(prc_context *context, prc_folder *folder, const char *name,
                                 FILE **file)
{
    precisio_status status;
    PRC_TRY(prc_folder_claim(context, folder, name));
    prc_value_append_text(folder->files, name);
    PRC_TRY(PRC_CHECK(context, folder->files));
    *file = open_file(folder->staged, name, O_WRONLY | O_CREAT | O_EXCL, "w");
    status = *file ? PRECISIO_OK : fail_file(context, folder, name);
done:
    return status;
}

precisio_status prc_folder_finish(prc_context *context, const prc_folder *folder, const char *name,
                                  FILE *file, precisio_status status)
{
    const bool failed = ferror(file);
    return fclose(file) != 0 || failed ? fail_file(context, folder, name) : status;
}

precisio_status prc_folder_commit(prc_context *context, prc_folder *folder)
{
    const int home = folder->home;
    const int retired = mkdirat(home, RETIRED, 0777) == 0 ? open_inner(home, RETIRED) : -1;
    precisio_status status = retired < 0 ? fail_file(context, folder, RETIRED) : PRECISIO_OK;
    for (size_t i = 0; i < folder->earlier->count && status == PRECISIO_OK; i++) {
        const char *name = folder->earlier->texts[i];
        if (!is_input(folder, name) && !move(home, retired, name)) {
            status = fail_file(context, folder, name);
        }
    }
    for (size_t i = 0; i < folder->files->count && status == PRECISIO_OK; i++) {
        const char *name = folder->files->texts[i];
        errno = EEXIST; /* the cause, if a file has appeared in this one's place */
        if (!move(folder->staged, home, name) || exists(folder->staged, name)) {
            status = fail_file(context, folder, name);
        }
    }
    close_if_open(retired);
    folder->made &= status != PRECISIO_OK;
    return status;
}

void prc_folder_close(prc_folder *folder)
{
    close_if_open(folder->staged);
    if (folder->home >= 0) {
        settle(folder->home);
        close(folder->home);
    }
    if (folder->made) {
        rmdir(folder->path);
    }
    precisio_value_free(folder->earlier);
    precisio_value_free(folder->files);
}
