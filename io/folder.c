/* New files are written in a hidden folder. A commit moves the earlier files to a second hidden
 * folder, the summary first, and the new ones into place, the summary last. So a summary only ever
 * stands beside its own files, and a commit that was cut short can be undone from what it left. */
#include "io/folder.h"

#include <errno.h>
#include <string.h>

#include "base/value.h"
#include "io/json.h"

static const char STAGED[] = ".precisio-new", RETIRED[] = ".precisio-old",
                  LOCK[] = ".precisio-lock";

/* Another run that made the folder, and has nothing to leave there, removes it under our hands. */
enum { TRIES_TO_ENTER = 16 };

static bool is_plain(const char *name)
{
    return name && name[0] && name[0] != '.' && !strpbrk(name, PRC_SEPARATORS);
}

static bool exists(int directory, const char *name)
{
    return prc_file_look(directory, name).exists;
}

static bool is_regular(int directory, const char *name)
{
    return prc_file_look(directory, name).regular;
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

prc_file_facts prc_input_look(const char *path)
{
    return strcmp(path, "-") == 0 ? prc_file_look_at_input() : prc_file_look(PRC_ANYWHERE, path);
}

static bool is_input(const prc_folder *folder, const char *name)
{
    const prc_file_facts file = prc_file_look(folder->home, name);
    for (size_t i = 0; file.regular && folder->inputs && i < folder->inputs->count; i++) {
        const prc_file_facts input = prc_input_look(folder->inputs->texts[i]);
        if (input.regular && input.device == file.device && input.number == file.number) {
            return true;
        }
    }
    return false;
}

FILE *prc_folder_stream(int directory, const char *name)
{
    errno = 0;
    return is_regular(directory, name) ? prc_file_stream(directory, name, false) : NULL;
}

bool prc_summary_read(FILE *file, precisio_value *result)
{
    if (!file) {
        result->failed |= errno == ENOMEM;
        return false;
    }
    const bool valid = prc_json_read(file, result, "summary");
    const char *program = precisio_get_text(result, "summary/program");
    fclose(file);
    return valid && program && strcmp(program, "precisio") == 0;
}

/* The files that a directory's summary lists: none unless Precisio wrote it. NULL without memory.
 */
static precisio_value *read_list(int directory)
{
    precisio_value *names = prc_value_new_array(PRECISIO_TEXTS, 1, &(size_t){0});
    precisio_value *result = precisio_value_new(PRECISIO_RECORD);
    if (result && prc_summary_read(prc_folder_stream(directory, PRC_SUMMARY_FILE), result)) {
        size_t count;
        const char *const *files = precisio_get_texts(result, "summary/files", &count);
        prc_value_append_text(names, PRC_SUMMARY_FILE);
        for (size_t i = 0; i < count; i++) {
            if (is_plain(files[i]) && strcmp(files[i], PRC_SUMMARY_FILE) != 0) {
                prc_value_append_text(names, files[i]);
            }
        }
    }
    if (!result || result->failed || (names && names->failed)) {
        precisio_value_free(names);
        names = NULL;
    }
    precisio_value_free(result);
    return names;
}

/* Removes one of the two hidden folders with its files. */
static void remove_inner(int home, const char *name)
{
    const int inner = prc_directory_open(home, name);
    if (inner >= 0) {
        prc_directory_clear(inner);
        prc_directory_close(inner);
        prc_directory_remove(home, name);
    }
}

/* Moves a regular file, unless there is none or its place is taken. False if moving it failed. */
static bool move(int from, int to, const char *name)
{
    return !is_regular(from, name) || exists(to, name) || prc_file_move(from, to, name);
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
    const int staged = prc_directory_open(home, STAGED),
              retired = prc_directory_open(home, RETIRED);
    const bool unfinished = staged >= 0 && retired >= 0 && exists(staged, PRC_SUMMARY_FILE) &&
                            !exists(home, PRC_SUMMARY_FILE);
    const bool settled = !unfinished || undo(home, staged, retired);
    prc_directory_close(staged);
    prc_directory_close(retired);
    if (settled) {
        remove_inner(home, RETIRED);
        remove_inner(home, STAGED);
    }
    return settled;
}

/* Returns whether the last part of the path was made. */
static bool make_path(const char *path)
{
    char parent[FILENAME_MAX];
    for (size_t end = 1; end < sizeof parent && path[end - 1] && path[end]; end++) {
        if (strchr(PRC_SEPARATORS, path[end]) && path[end + strspn(path + end, PRC_SEPARATORS)]) {
            snprintf(parent, end + 1, "%s", path);
            prc_directory_make(PRC_ANYWHERE, parent);
        }
    }
    return prc_directory_make(PRC_ANYWHERE, path);
}

/* A full or failing disk is not the user's mistake. A path that cannot be a folder is. */
static bool is_disk_failure(int cause)
{
    return cause == ENOSPC || cause == PRC_QUOTA_EXCEEDED || cause == EIO;
}

static precisio_status refuse_folder(prc_context *context, const char *path, int cause)
{
    prc_explain(context, "cannot write into the folder '%s': %s", path, strerror(cause));
    return is_disk_failure(cause) ? PRECISIO_FAILED : PRECISIO_BAD_INPUT;
}

/* Opens the folder and waits for its lock, so that two runs take turns. Returns 0, or the cause. */
static int enter(prc_folder *folder)
{
    prc_directory_close(folder->home);
    folder->made = make_path(folder->path);
    const int unmade = folder->made ? EEXIST : errno;
    folder->home = prc_directory_open(PRC_ANYWHERE, folder->path);
    if (folder->home < 0) {
        return unmade == EEXIST ? errno : unmade;
    }
    folder->lock = prc_lock_take(folder->home, LOCK);
    return folder->lock < 0 ? errno : 0;
}

static precisio_status lock_folder(prc_context *context, prc_folder *folder)
{
    int cause = ENOENT;
    for (int tries = 0; cause == ENOENT && tries < TRIES_TO_ENTER; tries++) {
        cause = enter(folder);
    }
    if (cause == EINTR) {
        prc_explain(context, "interrupted");
        return PRECISIO_CANCELLED;
    }
    if (cause != 0 && folder->home >= 0 && exists(folder->home, LOCK)) {
        return PRC_REFUSE(context,
                          "cannot lock %s/%s (%s), so another run could damage the result: remove "
                          "that file if no run is going on, or choose another folder",
                          folder->path, LOCK, strerror(cause));
    }
    return cause == 0 ? PRECISIO_OK : refuse_folder(context, folder->path, cause);
}

precisio_status prc_folder_open(prc_context *context, const char *path,
                                const precisio_value *inputs, prc_folder *folder)
{
    *folder = (prc_folder){.path = path, .inputs = inputs, .home = -1, .staged = -1, .lock = -1};
    const precisio_status locked = lock_folder(context, folder);
    if (locked != PRECISIO_OK) {
        return locked;
    }
    const int home = folder->home;
    if (!settle(home)) {
        return PRC_FAIL(context, "cannot restore the earlier result from %s/%s", path, RETIRED);
    }
    if (!prc_directory_make(home, STAGED) ||
        (folder->staged = prc_directory_open(home, STAGED)) < 0) {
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
    *file = prc_file_stream(folder->staged, name, true);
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
    const int retired = prc_directory_make(home, RETIRED) ? prc_directory_open(home, RETIRED) : -1;
    precisio_status status = retired < 0 ? fail_file(context, folder, RETIRED) : PRECISIO_OK;
    for (size_t i = 0; i < folder->earlier->count && status == PRECISIO_OK; i++) {
        const char *name = folder->earlier->texts[i];
        if (!is_input(folder, name) && !move(home, retired, name)) {
            status = fail_file(context, folder, name);
        }
    }
    for (size_t i = 0; i < folder->files->count && status == PRECISIO_OK; i++) {
        const char *name = folder->files->texts[i];
        if (!move(folder->staged, home, name)) {
            status = fail_file(context, folder, name);
        } else if (exists(folder->staged, name)) { /* a file has appeared in its place */
            errno = EEXIST;
            status = fail_file(context, folder, name);
        }
    }
    prc_directory_close(retired);
    folder->made &= status != PRECISIO_OK;
    return status;
}

void prc_folder_close(prc_folder *folder)
{
    prc_directory_close(folder->staged);
    if (folder->lock >= 0) {
        settle(folder->home);
        prc_lock_release(folder->home, LOCK, folder->lock);
    }
    prc_directory_close(folder->home);
    if (folder->made) {
        prc_directory_remove(PRC_ANYWHERE, folder->path);
    }
    precisio_value_free(folder->earlier);
    precisio_value_free(folder->files);
}
