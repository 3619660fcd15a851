#include "io/digits.h"

#include "io/float_noise.h"

static void refine(struct precision *precision, const char *cell, const struct decimal *number) {
    int places = decimal_places(number);
    if (places > precision->places)
        *precision = (struct precision){places, cell};
}

void note_digits(struct digits *digits, const char *cell, const struct decimal *number) {
    struct decimal meant = *number;
    if (drop_float_noise(&meant) && digits->noisy_count++ == 0)
        digits->first_noisy = cell;
    refine(&digits->written, cell, number);
    refine(&digits->without_noise, cell, &meant);
}
