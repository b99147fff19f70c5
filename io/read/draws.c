/* Precision draws in NumPy's .npy format, versions 1 to 3: a signature, the length of a header, the
 * header as a Python dictionary, and the raw elements. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/value.h"
#include "io/read/text.h"

enum { LONGEST_HEADER = 10000, BLOCK = 4096 };

typedef struct format {
    size_t size; /* of an element */
    bool big_endian, fortran;
    int rank;
    size_t shape[PRECISIO_MAX_RANK];
} format;

static uint64_t unsigned_from(const unsigned char *bytes, size_t size, bool big_endian)
{
    uint64_t value = 0;
    for (size_t k = 0; k < size; k++) {
        value = value << 8 | bytes[big_endian ? k : size - 1 - k];
    }
    return value;
}

static precisio_status read_header(prc_context *context, FILE *file, char *header)
{
    unsigned char start[12];
    if (fread(start, 1, 8, file) != 8 || memcmp(start, "\x93NUMPY", 6) != 0) {
        return PRC_REFUSE(context, "is not a .npy file: write one array with numpy.save");
    }
    if (start[6] < 1 || start[6] > 3) {
        return PRC_REFUSE(context, "has version %d of the .npy format, not 1 to 3", start[6]);
    }
    const size_t size = start[6] == 1 ? 2 : 4;
    const bool whole = fread(start + 8, 1, size, file) == size;
    const size_t length = whole ? unsigned_from(start + 8, size, false) : 0;
    if (!whole || length > LONGEST_HEADER || fread(header, 1, length, file) != length) {
        return PRC_REFUSE(context, "has a .npy header that is cut short or too long");
    }
    header[length] = '\0';
    return PRECISIO_OK;
}

/* What follows the key and its colon, or an empty text. */
static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool parse_shape(const char *text, format *f)
{
    if (*text++ != '(') {
        return false;
    }
    for (char *end; f->rank < PRECISIO_MAX_RANK && *text >= '0' && *text <= '9';) {
        f->shape[f->rank++] = strtoull(text, &end, 10);
        text = end + strspn(end, "L, ");
    }
    return *text == ')';
}

static precisio_status parse_header(prc_context *context, const char *header, format *f)
{
    const char *type = value_of(header, "descr"), *order = value_of(header, "fortran_order");
    if (!*type || !strchr("<>", *type) || type[1] != 'f' || (type[2] != '4' && type[2] != '8')) {
        return PRC_REFUSE(context, "must hold float64 or float32 numbers: convert it with astype");
    }
    *f = (format){
        .size = (size_t)(type[2] - '0'), .big_endian = *type == '>', .fortran = *order == 'T'};
    if ((*order != 'T' && *order != 'F') || !parse_shape(value_of(header, "shape"), f) ||
        f->rank < 3) {
        return PRC_REFUSE(context, "must have the shape (draws, p, p) or (chains, draws, p, p)");
    }
    const size_t rows = f->shape[f->rank - 2], columns = f->shape[f->rank - 1];
    if (rows != columns) {
        return PRC_REFUSE(
            context,
            "ends in the dimensions %zu and %zu, but must have the shape (draws, p, p) "
            "or (chains, draws, p, p): move the axes with numpy.moveaxis",
            rows, columns);
    }
    if (rows > PRECISIO_MAX_VARIABLES) {
        return PRC_REFUSE(context, "has %zu variables, and the limit is %d", rows,
                          PRECISIO_MAX_VARIABLES);
    }
    return PRECISIO_OK;
}

static precisio_status check_size(prc_context *context, FILE *file, const format *f)
{
    struct stat about;
    double count = 1;
    for (int d = 0; d < f->rank; d++) {
        count *= (double)f->shape[d];
    }
    if (count == 0) {
        return PRC_REFUSE(context, "holds no draws");
    }
    if (fstat(fileno(file), &about) == 0 && S_ISREG(about.st_mode) &&
        count * f->size > (double)about.st_size) {
        return PRC_REFUSE(context, "is cut short: its shape needs %.0f numbers", count);
    }
    return prc_check_first_memory(context, count * sizeof(double), "keep fewer draws");
}

static double number_from(const unsigned char *bytes, const format *f)
{
    const uint64_t bits = unsigned_from(bytes, f->size, f->big_endian);
    const union {
        uint64_t bits;
        double number;
    } wide = {bits};
    const union {
        uint32_t bits;
        float number;
    } narrow = {(uint32_t)bits};
    return f->size == sizeof(double) ? wide.number : narrow.number;
}

/* Where the file's element k belongs. In Fortran's order the first index varies fastest. */
static size_t place_of(size_t k, const format *f)
{
    size_t place = 0;
    for (int d = 0; f->fortran && d < f->rank; d++) {
        place = place * f->shape[d] + k % f->shape[d];
        k /= f->shape[d];
    }
    return f->fortran ? place : k;
}

static precisio_status read_numbers(prc_context *context, FILE *file, const format *f,
                                    precisio_value *draws)
{
    unsigned char block[BLOCK * sizeof(double)];
    for (size_t first = 0; first < draws->count; first += BLOCK) {
        const size_t count = draws->count - first < BLOCK ? draws->count - first : BLOCK;
        if (fread(block, f->size, count, file) != count) {
            return PRC_REFUSE(context, "is cut short: its shape needs %zu numbers", draws->count);
        }
        for (size_t k = 0; k < count; k++) {
            draws->numbers[place_of(first + k, f)] = number_from(block + k * f->size, f);
        }
    }
    if (fgetc(file) != EOF) {
        return PRC_REFUSE(context, "holds more than one array: stack them, and save them once");
    }
    return PRECISIO_OK;
}

precisio_status precisio_read_draws(const char *path, precisio_value **draws, precisio_error *error)
{
    precisio_status status;
    prc_context context = {.error = error};
    char header[LONGEST_HEADER + 1];
    FILE *file = NULL;
    format f;
    precisio_value *made = NULL;
    *draws = NULL;
    PRC_TRY(prc_file_open(&context, path, &file));
    PRC_TRY(read_header(&context, file, header));
    PRC_TRY(parse_header(&context, header, &f));
    PRC_TRY(check_size(&context, file, &f));
    made = prc_value_new_array(PRECISIO_NUMBERS, f.rank, f.shape);
    PRC_TRY(made ? read_numbers(&context, file, &f, made) : PRC_NO_MEMORY(&context));
    *draws = made;
    made = NULL;
done:
    precisio_value_free(made);
    prc_file_close(file);
    return status;
}
