#include "io/arrays/array.h"

#include "io/arrays/shortest.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(const char *) == sizeof(int64_t), "array_part steps over both alike");

/* With more places, the readers look for fractions that were cut off. */
static const double POWERS_OF_TEN[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

bool array_check(mochila_array array, size_t size, const char *what, struct error *error) {
    if ((unsigned)array.type > MOCHILA_TEXT)
        return FAIL(error, ERROR_INPUT, "the %s have no known type", what);
    if (array.size != size)
        return FAIL(error, ERROR_INPUT, "there are %zu %s, where %zu are needed", array.size, what,
                    size);
    return array.at || size == 0 || FAIL(error, ERROR_INPUT, "the %s are NULL", what);
}

static double real_at(mochila_array array, size_t index) {
    return array.type == MOCHILA_FLOAT ? (double)((const float *)array.at)[index]
                                       : ((const double *)array.at)[index];
}

const char *array_text(mochila_array array, size_t index, char spare[DECIMAL_TEXT_SIZE]) {
    if (array.type == MOCHILA_TEXT) {
        const char *text = ((const char *const *)array.at)[index];
        return text ? text : "";
    }
    if (array.type == MOCHILA_INT64)
        return decimal_format(((const int64_t *)array.at)[index], 0, spare);
    double number = real_at(array, index);
    if (!isfinite(number))
        return isnan(number) ? "NaN" : number > 0 ? "inf" : "-inf";
    if (array.type == MOCHILA_FLOAT)
        shortest_of_float((float)number, spare);
    else
        shortest_of_double(number, spare);
    return spare;
}

int array_infinity(mochila_array array, size_t index) {
    if (array.type == MOCHILA_INT64) {
        int64_t number = ((const int64_t *)array.at)[index];
        return (number == MOCHILA_NO_HIGH) - (number == MOCHILA_NO_LOW);
    }
    if (array.type != MOCHILA_TEXT)
        return isinf(real_at(array, index)) ? (real_at(array, index) > 0 ? 1 : -1) : 0;
    const char *text = array_text(array, index, NULL);
    return (strcmp(text, "inf") == 0) - (strcmp(text, "-inf") == 0);
}

/* No two decimals of so few digits give the same float, so one that gives it is its shortest. */
static inline bool scale_real(mochila_array array, size_t index, int places, int64_t *scaled) {
    bool is_float = array.type == MOCHILA_FLOAT;
    double number = real_at(array, index), product = number * POWERS_OF_TEN[places];
    if (!(fabs(product) < (is_float ? 1e6 : 1e15)))
        return false;
    *scaled = (int64_t)(product + copysign(0.5, product));
    double back = places ? (double)*scaled / POWERS_OF_TEN[places] : (double)*scaled;
    return (is_float ? (double)(float)back : back) == number;
}

bool array_needs_places(mochila_array array, int *places) {
    if (array.type == MOCHILA_INT64 || array.type == MOCHILA_TEXT)
        return array.type == MOCHILA_INT64 || array.size == 0;
    int needed = *places;
    int64_t scaled;
    for (size_t i = 0; i < array.size; i++)
        while (!scale_real(array, i, needed, &scaled))
            if (++needed == COUNT_OF(POWERS_OF_TEN))
                return false;
    *places = needed;
    return true;
}

const int64_t *array_scaled(mochila_array array, int places, int64_t *spare) {
    const int64_t *wholes = array.at;
    bool is_whole = array.type == MOCHILA_INT64;
    if (is_whole && places == 0 && array.size > 0)
        return wholes;
    for (size_t i = 0; i < array.size; i++)
        if (is_whole ? __builtin_mul_overflow(wholes[i], (int64_t)POWERS_OF_TEN[places], &spare[i])
                     : !scale_real(array, i, places, &spare[i]))
            return NULL;
    return spare;
}
