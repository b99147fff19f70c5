/* Whether our own sort and our own spelling of numbers earn their place: whole jobs, run and
 * written, with each replaced in turn by the C library's.
 * cmake --build build --target plain && build/plain DIR */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "io/decimal.h"
#include "precisio.h"

enum { REPEATS = 3 };

typedef enum variant { OURS, QSORT, PRINTF, VARIANTS } variant;
static variant current;

void real_sort(size_t count, const double *keys, int *order,
               int *spare) __asm__("__real_prc_sort_order");
void wrap_sort(size_t count, const double *keys, int *order,
               int *spare) __asm__("__wrap_prc_sort_order");
char *real_decimal(char *text, double number) __asm__("__real_prc_decimal");
char *wrap_decimal(char *text, double number) __asm__("__wrap_prc_decimal");

static _Thread_local const double *sorted_keys;

static int compare_keys(const void *a, const void *b)
{
    const int i = *(const int *)a, j = *(const int *)b;
    return sorted_keys[i] < sorted_keys[j] ? -1 : sorted_keys[i] > sorted_keys[j] ? 1 : i - j;
}

void wrap_sort(size_t count, const double *keys, int *order, int *spare)
{
    if (current != QSORT) {
        real_sort(count, keys, order, spare);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        order[i] = (int)i;
    }
    sorted_keys = keys;
    qsort(order, count, sizeof *order, compare_keys);
}

/* printf at its quickest: one call, though it spells 0.1 as 0.10000000000000001. */
char *wrap_decimal(char *text, double number)
{
    return current == PRINTF && number != 0
               ? text + snprintf(text, PRC_DECIMAL_SIZE, "%.17g", number)
               : real_decimal(text, number);
}

static void require(precisio_status status, const precisio_error *error)
{
    if (status != PRECISIO_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

/* `words` are names and values in turn, up to a NULL. */
static precisio_value *run(const char *verb, const precisio_value *input, const char *const *words)
{
    precisio_error error;
    precisio_value *options = precisio_value_new(PRECISIO_RECORD), *result = NULL;
    precisio_value_add_text(options, "threads", "1");
    for (; *words; words += 2) {
        precisio_value_add_text(options, words[0], words[1]);
    }
    require(precisio_run(verb, input, options, NULL, &result, &error), &error);
    precisio_value_free(options);
    return result;
}

static const struct job {
    const char *verb, *p, *n, *words[5];
} JOBS[] = {{"network", "30", "200", {NULL}},
            {"network", "100", "200", {NULL}},
            {"network", "50", "100000", {"transform", "rank"}},
            {"sample", "300", "600", {NULL}},
            {"simulate", "100", "20000", {"p", "100", "n", "20000"}}};

static double seconds_for(const struct job *job, const precisio_value *table, const char *folder)
{
    double least = INFINITY;
    for (int r = 0; r < REPEATS; r++) {
        precisio_error error;
        const clock_t start = clock();
        precisio_value *result = run(job->verb, table, job->words);
        require(precisio_result_write(result, folder, &error), &error);
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
        precisio_value_free(result);
    }
    return least;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: plain DIR\n", stderr);
        return 2;
    }
    puts("verb\tp\tn\tours\tqsort\tprintf");
    for (const struct job *job = JOBS; job < JOBS + sizeof JOBS / sizeof *JOBS; job++) {
        precisio_value *study =
            run("simulate", NULL, (const char *[]){"p", job->p, "n", job->n, NULL});
        const bool simulating = strcmp(job->verb, "simulate") == 0;
        printf("%s\t%s\t%s", job->verb, job->p, job->n);
        for (current = OURS; current < VARIANTS; current++) {
            printf("\t%.3f",
                   seconds_for(job, simulating ? NULL : precisio_get(study, "data"), argv[1]));
        }
        puts("");
        precisio_value_free(study);
    }
    return 0;
}
