#include "support/scratch.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char root[] = "/tmp/precisio-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place)
{
    (void)about, (void)type, (void)place;
    return remove(path);
}

static void remove_root(void)
{
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void scratch_enter(void)
{
    static bool made;
    if (!made) {
        made = true;
        assert_non_null(mkdtemp(root));
        atexit(remove_root);
    }
    char name[] = "XXXXXX";
    assert_true(chdir(root) == 0 && mkdtemp(name) && chdir(name) == 0);
}

void scratch_put(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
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
    FILE *file = fopen(path, "r");
    assert_true(file && fread(bytes, 1, length, file) == length && fclose(file) == 0);
    if (size) {
        *size = length;
    }
    return bytes;
}

const char *scratch_list(const char *folder)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    char *text = NEW(char, (count + 2) * sizeof(struct dirent)), *end = text;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            end = stpcpy(stpcpy(end, name), " ");
        }
        free(entries[i]);
    }
    free(entries);
    return count < 0 ? "(no folder)" : text;
}

precisio_value *scratch_table(const char *words)
{
    return test_at(test_run("simulate", NULL, words), "data");
}
