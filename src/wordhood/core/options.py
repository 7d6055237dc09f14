"""Options dataclasses: the one source of keywords, flags, help text and saved provenance."""

import math
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Literal, get_args, get_origin

from wordhood.core.errors import OptionError


def option(default: Any, help: str, *, low: float | None = None, high: float | None = None) -> Any:
    """Declare a field of an `Options` class. The limits are inclusive."""
    return field(default=default, metadata={"help": help, "low": low, "high": high})


def checked(
    name: str, value: Any, kind: Any, low: float | None = None, high: float | None = None
) -> Any:
    """Return `value` as a plain `kind`, or say what the option takes."""
    if get_origin(kind) is Literal:
        if value not in get_args(kind):
            raise OptionError(f"{name} must be one of {', '.join(get_args(kind))}; got {value!r}.")
        return value
    if type(None) in get_args(kind):
        return None if value is None else checked(name, value, get_args(kind)[0], low, high)
    if kind is bool and not isinstance(value, bool):
        raise OptionError(f"{name} must be True or False, got {value!r}.")
    if kind not in (int, float):
        return value
    family, noun = (Integral, "a whole number") if kind is int else (Real, "a number")
    if isinstance(value, bool) or not isinstance(value, family) or not math.isfinite(value):
        raise OptionError(f"{name} must be {noun}, got {value!r}.")
    number = kind(value)
    if low is not None and number < low:
        raise OptionError(f"{name} must be at least {low:,}, got {number}.")
    if high is not None and number > high:
        raise OptionError(f"{name} must be at most {high:,}, got {number}.")
    return number


@dataclass(frozen=True, kw_only=True)
class Options:
    """Checks every field against its type and limits on construction."""

    def __post_init__(self) -> None:
        for spec in fields(self):
            limits = spec.metadata["low"], spec.metadata["high"]
            value = checked(spec.name, getattr(self, spec.name), spec.type, *limits)
            object.__setattr__(self, spec.name, value)

    @classmethod
    def names(cls) -> list[str]:
        return [spec.name for spec in fields(cls)]


def default(base: type[Options], name: str, value: Any) -> Any:
    """Declare an inherited option again, with another default."""
    inherited = next(spec for spec in fields(base) if spec.name == name)
    return field(default=value, metadata=inherited.metadata)
