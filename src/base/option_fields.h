/* The C type of each kind of option, so that a list of options (a .def file of PRC_OPTION lines:
 * see analysis/settings.h) also declares the struct that holds their values. */
#ifndef PRC_OPTION_FIELDS_H
#define PRC_OPTION_FIELDS_H

#include <stdint.h>

#include "precisio.h"

/* A choice is the index of its word, so an enum beside its user lists them in the same order. */
#define PRC_FIELD_FLAG bool
#define PRC_FIELD_INTEGER int64_t
#define PRC_FIELD_NUMBER double
#define PRC_FIELD_CHOICE int
#define PRC_FIELD_TEXT const char *
#define PRC_FIELD_TEXTS const precisio_value *
#define PRC_FIELD_NUMBERS const precisio_value *
#define PRC_FIELD_MATRIX const precisio_value *
#define PRC_FIELD_TABLE const precisio_value *
#define PRC_FIELD_DRAWS const precisio_value *
#define PRC_FIELD_NAMES const precisio_value *
#define PRC_FIELD_MAPS const precisio_value *

#endif
