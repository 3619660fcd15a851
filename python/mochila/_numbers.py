"""Numbers on their way to the library and back. None is changed on the way."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError

Number: TypeAlias = int | float | Decimal

EXACT_IN_A_FLOAT = 2**53
NOT_NUMBERS = {"nan", "-nan", "snan", "none", "<na>", "nat"}
INFINITIES = {"infinity": "inf", "-infinity": "-inf"}


def exact(scaled: int, decimals: int) -> Decimal:
    """Through text, as arithmetic would round to the caller's precision."""
    while decimals > 0 and scaled % 10 == 0:
        scaled, decimals = scaled // 10, decimals - 1
    return Decimal(f"{scaled}e-{decimals}")


def fraction_text(fraction: Fraction) -> str:
    places = fraction.denominator.bit_length()
    digits, rest = divmod(fraction.numerator * 10**places, fraction.denominator)
    return str(fraction if rest else exact(digits, places))


def without_noise(number: float) -> float:
    """By the library's rule, for floats that must go to it as exact text."""
    short = float(f"{number:.12g}")
    is_noisy = abs(short - number) <= abs(number) * 2**-50 and round(number, 4) != number
    return short if is_noisy else number


def number_text(number: object) -> str:
    if isinstance(number, float):
        number = without_noise(float(number))
    if isinstance(number, Fraction):
        return fraction_text(number)
    text = str(int(number) if isinstance(number, bool | np.bool_) else number).strip()
    return "NaN" if text.lower() in NOT_NUMBERS else INFINITIES.get(text.lower(), text)


def as_texts(array: NDArray[Any]) -> NDArray[Any]:
    return np.array([number_text(each) for each in array.flat], object).reshape(array.shape)


def as_numbers(data: Any, what: str) -> NDArray[Any]:
    """An array of int64, float64 or float32, or else of the numbers' texts."""
    if getattr(data, "_mask", None) is not None and hasattr(data, "filled"):
        data = data.astype(object).filled(float("nan"))
    try:
        array = np.asarray(data)
    except ValueError:
        raise InputError(f"the rows of {what} differ in length") from None
    kind = array.dtype.kind
    if kind == "f" and array.itemsize in (4, 8):
        # NumPy makes floats of a list with one float in it, or with an integer past 63 bits.
        if array is data or not array.size or not np.abs(array).max() >= EXACT_IN_A_FLOAT:
            return array.astype(f"f{array.itemsize}", copy=False)
        array = np.asarray(data, dtype=object)
    elif kind in "bi" or (kind == "u" and array.max(initial=0) <= np.iinfo(np.int64).max):
        return array.astype(np.int64, copy=False)
    elif kind not in "fuOUT":
        raise InputError(f"{what} must hold real numbers, not {array.dtype}")
    return as_texts(array)


def could_pass_for_noise(texts: Iterable[str | None]) -> bool:
    return any(text and len(text) > 16 and not text.lstrip("-").isdigit() for text in texts)


def is_exact(number: object) -> bool:
    return isinstance(number, Decimal | Fraction)


def holds_decimals(data: Any, array: NDArray[Any]) -> bool:
    """Whether a caller who gave `data`, which became `array`, would want Decimals back."""
    return array.dtype.kind == "O" and any(map(is_exact, np.asarray(data, object).flat))


def first_unusable(array: NDArray[Any], may_be_infinite: bool) -> tuple[int, str] | None:
    """The flat place of the first NaN or unwanted infinity, and its name."""
    if array.dtype.kind == "i":
        return None
    if array.dtype.kind == "f":
        is_bad = np.isnan(array) if may_be_infinite else ~np.isfinite(array)
    else:
        is_bad = np.isin(array, ["NaN"] if may_be_infinite else ["NaN", "inf", "-inf"])
    if not is_bad.any():
        return None
    place = int(is_bad.argmax())
    return place, "NaN" if number_text(array.flat[place]) == "NaN" else "an infinity"


def checked_numbers(data: Any, what: str, may_be_infinite: bool = False) -> NDArray[Any]:
    array = as_numbers(data, what)
    if found := first_unusable(array, may_be_infinite):
        index = np.unravel_index(found[0], array.shape) if array.ndim else ()
        words = ("row", "column") if array.ndim == 2 else ("index",)
        place = ", ".join(f"{word} {number}" for word, number in zip(words, index, strict=False))
        raise InputError(f"{what} has {found[1]}" + (f" at {place}" if place else ""))
    return array


def for_each(data: Any, size: int, what: str, whose: str) -> NDArray[Any]:
    """Bounds or limits: one for each, or one for all."""
    array = checked_numbers(data, what, may_be_infinite=True)
    if array.shape == (size,):
        return array
    if array.size != 1:
        raise InputError(f"{what} has the shape {array.shape}, but there are {size} {whose}")
    return array.reshape(1).repeat(size)


def flat(array: NDArray[Any] | None) -> NDArray[Any] | list[str] | None:
    """As _native takes it."""
    if array is None:
        return None
    if array.dtype.kind == "O":
        return list(array.flat)
    return array.ravel() if array.flags.aligned else array.flatten()
