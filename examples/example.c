/* Finds a table's network, prints its edges and writes its files.
 *
 *     cc example.c $(pkg-config --cflags --libs precisio) -o example
 *     ./example wine.csv out */
#include <precisio.h>
#include <stdio.h>

static void print_edges(const precisio_value *result)
{
    size_t count;
    const double *pcor = precisio_get_numbers(result, "edges/pcor", &count);
    const char *const *source = precisio_get_texts(result, "edges/source", NULL);
    const char *const *target = precisio_get_texts(result, "edges/target", NULL);
    printf("Precisio %s found %zu edges%s.\n", precisio_version(), count,
           precisio_get_flag(result, "summary/converged") ? "" : ", but did not converge");
    for (size_t i = 0; i < count; i++) {
        printf("%6.2f  %s, %s\n", pcor[i], source[i], target[i]);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: example TABLE DIR\n", stderr);
        return 2;
    }
    precisio_error error;
    precisio_value *table = NULL, *result = NULL, *options = precisio_value_new(PRECISIO_RECORD);
    precisio_value_add_number(options, "seed", PRECISIO_INTEGERS, 7);

    precisio_status status = precisio_read_table(argv[1], options, &table, &error);
    if (status == PRECISIO_OK) {
        status = precisio_run("network", table, options, NULL, &result, &error);
    }
    if (status == PRECISIO_OK) {
        print_edges(result);
        status = precisio_result_write(result, argv[2], &error);
    }
    if (status != PRECISIO_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    precisio_value_free(result);
    precisio_value_free(table);
    precisio_value_free(options);
    return status != PRECISIO_OK;
}
