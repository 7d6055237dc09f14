"""Reads and prints rows of decimal numbers at the speed of the disk."""

import numpy as np

from wordhood._native.kernel import kernel
from wordhood.arrays import Array

_POWERS = np.array([float(f"1e{n}") for n in range(100)])
_TAB, _NEWLINE, _RETURN, _SPACE, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _LETTER_E = b"\t\n\r +-.09e"
_WIDEST = 18


def parse_lines(
    text: bytes, dim: int, separator: str, point: str, has_words: bool
) -> tuple[Array, Array]:
    """Parse lines that are simply a word and `dim` numbers. `text` ends with a newline.

    Returns the rows, and for each line that is not empty: its number from 0, its start, its word's
    end and its end. The word's end is -1 where the line is not so simple, and then has no row.
    """
    data = np.frombuffer(text, np.uint8)
    lines = np.empty((text.count(b"\n"), 4), np.int64)
    matrix = np.empty((min(len(lines), len(text) // (2 * dim)) + 1, dim), np.float32)
    found, rows = _parse(data, ord(separator), ord(point), has_words, lines, matrix)
    return matrix[:rows], lines[:found]


def format_rows(labels: list[bytes], matrix: Array, separator: str) -> Array:
    """Lines of a label and its row, in digits that read back to the same float32."""
    text = np.frombuffer(b"\n".join([*labels, b""]), np.uint8)
    out = np.empty(text.size + _WIDEST * matrix.size, np.uint8)
    return out[: _format(text, matrix, ord(separator), out)]


@kernel
def _times_power_of_ten(value: float, exponent: int) -> float:
    return value * _POWERS[exponent] if exponent >= 0 else value / _POWERS[-exponent]


@kernel
def _digits(text: Array, at: int, value: int) -> tuple[int, int]:
    end, number = np.uint64(at), np.int64(value)
    while _ZERO <= text[end] <= _NINE:
        number = number * 10 + (text[end] - _ZERO)
        end += np.uint64(1)
    return int(number), np.int64(end)  # type: ignore[return-value]


@kernel
def _number(text: Array, at: int, point: int) -> tuple[float, int]:
    """The number at `at` and where it ends, or -1 for the end if this is no plain number."""
    negative = text[np.uint64(at)] == _MINUS
    start = at + negative
    value, at = _digits(text, start, 0)
    length, exponent = at - start, 0
    if text[np.uint64(at)] == point:
        start = at + 1
        value, at = _digits(text, start, value)
        length, exponent = length + at - start, start - at
    magnitude = np.float64(value)
    if length > 18:  # The whole number has overflowed, so go over the digits again.
        magnitude = np.float64(0)
        for position in range(at - length - (text[start - 1] == point), at):
            if text[position] != point:
                magnitude = magnitude * 10 + (text[position] - _ZERO)
    if text[np.uint64(at)] | 0x20 == _LETTER_E:
        sign = text[at + 1]
        start = at + 1 + (sign in (_MINUS, _PLUS))
        power, at = _digits(text, start, 0)
        if not 0 < at - start < 4:
            return 0.0, -1
        exponent += -power if sign == _MINUS else power
    if not 0 < length < 60 or abs(exponent) >= _POWERS.size:
        return 0.0, -1
    return _times_power_of_ten(magnitude, exponent) * (1 - 2 * negative), at


@kernel
def _parse(
    text: Array, separator: int, point: int, has_words: bool, lines: Array, matrix: Array
) -> tuple[int, int]:
    found = rows = at = number = 0
    while at < text.size:
        start = at
        while has_words and text[np.uint64(at)] != separator and text[np.uint64(at)] != _NEWLINE:
            at += 1
        word_end = at if at > start or not has_words else -1
        for column in range(matrix.shape[1] if word_end >= 0 else 0):
            if has_words or column:
                if text[np.uint64(at)] != separator:
                    word_end = -1
                    break
                at += 1
            while text[np.uint64(at)] == _SPACE:
                at += 1
            value, end = _number(text, at, point)
            if end < 0:
                word_end = -1
                break
            matrix[np.uint64(rows), np.uint64(column)], at = value, end
        while text[np.uint64(at)] != _NEWLINE:
            if text[at] != _SPACE and text[at] != _TAB and text[at] != _RETURN:
                word_end = -1
            at += 1
        if at > start:
            lines[found, 0], lines[found, 1], lines[found, 2], lines[found, 3] = (
                number,
                start,
                word_end,
                at,
            )
            found += 1
            rows += word_end >= 0
        at, number = at + 1, number + 1
    return found, rows


@kernel
def _print_digits(out: Array, at: int, digits: int, decimals: int) -> int:
    """Print a whole number with a point before its last `decimals` digits."""
    length = decimals + 1
    while digits >= _POWERS[length]:
        length += 1
    end = position = at + length + (decimals > 0)
    rest = np.uint32(digits)
    for place in range(length):
        if place == decimals and decimals > 0:
            position -= 1
            out[np.uint64(position)] = _POINT
        position -= 1
        out[np.uint64(position)], rest = (
            _ZERO + rest % np.uint32(10),
            np.uint32(rest // np.uint32(10)),
        )
    return end


@kernel
def _print(out: Array, at: int, value: float) -> int:
    out[at] = _MINUS
    at += value < 0
    size, digits, exponent = abs(np.float64(value)), 0, 0
    if size:
        magnitude = int(np.floor(np.log10(size)))
        for significant in range(7, 10):
            exponent = magnitude - significant + 1
            digits = int(_times_power_of_ten(size, -exponent) + 0.5)
            if np.float32(_times_power_of_ten(digits, exponent)) == size:
                break
        while digits % 10 == 0 and exponent < 0:
            digits, exponent = digits // 10, exponent + 1
    if -13 <= exponent <= 0:
        # A whole number keeps its point, so that no reader takes a row for a header.
        at = _print_digits(out, at, digits, -exponent)
        if exponent == 0:
            out[at], out[at + 1] = _POINT, _ZERO
            at += 2
        return at
    at = _print_digits(out, at, digits, 0)
    out[at], out[at + 1] = _LETTER_E, _MINUS if exponent < 0 else _PLUS
    return _print_digits(out, at + 2, abs(exponent), 0)


@kernel
def _format(labels: Array, matrix: Array, separator: int, out: Array) -> int:
    at = label = 0
    for row in range(len(matrix)):
        while labels[label] != _NEWLINE:
            out[at] = labels[label]
            at, label = at + 1, label + 1
        label += 1
        for value in matrix[row]:
            at = _print(out, at, value) + 1
            out[at - 1] = separator
        out[at - 1] = _NEWLINE
    return at
