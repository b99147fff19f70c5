#include "support/scratch.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/phrase.h"
#include "base/platform/files.h"

static char root[FILENAME_MAX / 2];

static bool is_dots(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

static void remove_tree(const char *path)
{
    DIR *listing = unlink(path) == 0 ? NULL : opendir(path);
    if (!listing) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char inner[2 * FILENAME_MAX];
        if (!is_dots(entry->d_name)) {
            snprintf(inner, sizeof inner, "%s/%s", path, entry->d_name);
            remove_tree(inner);
        }
    }
    closedir(listing);
    rmdir(path);
}

static void remove_root(void)
{
    (void)!chdir(TEST_BUILD_DIR); /* Windows will not remove the folder that we are in */
    remove_tree(root);
}

const char *scratch_root(void)
{
    if (!root[0]) {
        snprintf(root, sizeof root, "%s/scratch-%d", TEST_BUILD_DIR, (int)getpid());
        remove_tree(root);
        assert_true(prc_directory_make(PRC_ANYWHERE, root));
        atexit(remove_root);
    }
    return root;
}

void scratch_enter(void)
{
    static int count;
    char name[16];
    snprintf(name, sizeof name, "%d", ++count);
    assert_true(chdir(scratch_root()) == 0 && prc_directory_make(PRC_ANYWHERE, name) &&
                chdir(name) == 0);
}

void scratch_put(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

char *scratch_get(const char *path, size_t *size)
{
    struct stat about;
    if (stat(path, &about) != 0) {
        fail_msg("there is no %s", path);
    }
    const size_t length = (size_t)about.st_size;
    char *bytes = NEW(char, length + 1);
    FILE *file = fopen(path, "rb");
    assert_true(file && fread(bytes, 1, length, file) == length && fclose(file) == 0);
    if (size) {
        *size = length;
    }
    return bytes;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *scratch_list(const char *folder)
{
    enum { MOST = 64 };
    const char *names[MOST], *text = "";
    size_t count = 0;
    DIR *listing = opendir(folder);
    if (!listing) {
        return "(no folder)";
    }
    for (const struct dirent *entry; count < MOST && (entry = readdir(listing));) {
        if (!is_dots(entry->d_name)) {
            names[count++] = prc_phrase(&pool, "%s", entry->d_name);
        }
    }
    closedir(listing);
    assert_true(count < MOST);
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 0; i < count; i++) {
        text = prc_phrase(&pool, "%s%s ", text, names[i]);
    }
    return text;
}

precisio_value *scratch_table(const char *words)
{
    return test_at(test_run("simulate", NULL, words), "data");
}
