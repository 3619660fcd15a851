#include "io/arrays/shortest.h"

#include <charconv>
#include <cmath>

/* Plain where that needs no made-up digits, since the number may be a name or a group too. */
template <typename Real> static size_t shortest(Real number, Real plain_below, char *text) {
    Real size = std::fabs(number);
    bool is_plain = size == 0 || (size >= Real(1e-5) && size < plain_below);
    char *end = std::to_chars(text, text + SHORTEST_TEXT_SIZE - 1, number,
                              is_plain ? std::chars_format::fixed : std::chars_format::scientific)
                    .ptr;
    *end = '\0';
    return static_cast<size_t>(end - text);
}

size_t shortest_of_double(double number, char text[SHORTEST_TEXT_SIZE]) {
    return shortest(number, 0x1p53, text);
}

size_t shortest_of_float(float number, char text[SHORTEST_TEXT_SIZE]) {
    return shortest(number, 0x1p24F, text);
}
