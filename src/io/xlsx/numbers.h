/* The number in a cell, as text. */
#pragma once

#include "core/decimal.h"
#include "io/xlsx/styles.h"

/** Writes the number as a spreadsheet shows it in full, to 15 significant digits; the whole part is
 * never rounded. False if it is too large or too small for a plain form. */
bool format_number(const struct decimal *number, char text[DECIMAL_TEXT_SIZE]);

/** Writes a count of days as 2024-03-01, 2024-03-01 13:30:00 or 13:30:00. False if no date or time
 * has that number. */
bool format_moment(double days, enum shown_as shown, bool from_1904, char text[DECIMAL_TEXT_SIZE]);
