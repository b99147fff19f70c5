/* What the two programs that test the folder share. Include it once. */
#include <errno.h>

#include "base/value.h"
#include "io/folder.h"
#include "io/write.h"
#include "support/scratch.h"

/* The rename that finds this at 0 fails, or ends the process on the spot. */
static int renames_left = -1;
static bool killing;
enum { KILLED = 9 };

bool real_move(int from, int to, const char *name) __asm__("__real_prc_file_move");
bool wrap_move(int from, int to, const char *name) __asm__("__wrap_prc_file_move");

bool wrap_move(int from, int to, const char *name)
{
    if (renames_left-- != 0) {
        return real_move(from, to, name);
    }
    if (killing) {
        _Exit(KILLED);
    }
    errno = ENOSPC;
    return false;
}

enum { RENAMES_IN_A_COMMIT = 6 }; /* the summary, b and c go out; b, d and the summary come in */

/* Writes one file for each letter, all holding `number`. */
static precisio_status write_out(const char *letters, double number, const char *input)
{
    precisio_value *result = test_keep(precisio_value_new(PRECISIO_RECORD));
    prc_value_branch(result, "summary", PRECISIO_RECORD);
    for (; *letters; letters++) {
        prc_value_add_matrix(result, (char[]){*letters, '\0'}, 1, &number, NULL);
    }
    const precisio_value *inputs =
        prc_value_add_texts(test_keep(precisio_value_new(PRECISIO_LIST)), NULL, !!input, &input);
    return prc_result_write(&context, result, "out", inputs);
}

static void assert_first_result_is_whole(void)
{
    assert_string_equal(scratch_list("out"), "a.csv b.csv c.csv summary.json ");
    assert_string_equal(scratch_get("out/a.csv", NULL), "1\n");
    assert_string_equal(scratch_get("out/b.csv", NULL), "1\n");
    assert_string_equal(scratch_get("out/c.csv", NULL), "1\n");
    assert_null(strstr(scratch_get("out/summary.json", NULL), "d.csv"));
}
