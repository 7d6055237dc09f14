"""Sorts the keywords of `train` into options, and refuses those that would have no effect."""

from dataclasses import replace
from difflib import get_close_matches
from typing import Any, NamedTuple

from wordhood.arrays import Array
from wordhood.corpus.options import ReadOptions
from wordhood.errors import OptionError
from wordhood.training.methods.registry import METHODS
from wordhood.training.options import MethodOptions, ReplicateOptions


class Settings(NamedTuple):
    method: MethodOptions
    replicates: ReplicateOptions
    reading: dict[str, Any]


def sort_settings(method: str, settings: dict[str, Any]) -> Settings:
    if method not in METHODS:
        raise OptionError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    reading = {name: settings.pop(name) for name in ReadOptions.names() if name in settings}
    repeating = {name: settings.pop(name) for name in ReplicateOptions.names() if name in settings}
    options, repeats = _method_options(method, settings), ReplicateOptions(**repeating)
    _refuse_ignored(method, options, repeats)
    if repeats.vary != "documents" and not repeats.replicates:
        raise OptionError("vary says how replicates differ, but there are none. Set replicates.")
    if repeats.unit is not None and not repeats.replicates:
        raise OptionError("unit says what replicates resample, but there are none. Set replicates.")
    if repeats.unit is not None and repeats.vary == "seed":
        raise OptionError("With vary=seed nothing is resampled, so unit does not apply.")
    return Settings(options, repeats, reading)


def check_variation(
    method: str, options: MethodOptions, repeats: ReplicateOptions, counts: Array
) -> None:
    """Sampling varies nothing if no word is frequent enough to be sampled."""
    if counts.max() <= options.subsample * counts.sum():
        _refuse_ignored(method, replace(options, subsample=0), repeats)


def _refuse_ignored(method: str, options: MethodOptions, repeats: ReplicateOptions) -> None:
    if repeats.vary in METHODS[method].ignores(options):
        raise OptionError(
            f"With these options, {method} gives the same vectors for any {repeats.vary}, so such "
            "replicates would agree perfectly and measure nothing. Vary documents instead."
        )


def _method_options(method: str, settings: dict[str, Any]) -> MethodOptions:
    known = METHODS[method].options.names()
    for name in [name for name in settings if name not in known]:
        if takers := [other for other, entry in METHODS.items() if name in entry.options.names()]:
            raise OptionError(f"{name} does not apply to {method}, only to {', '.join(takers)}.")
        close = get_close_matches(
            name, [*known, *ReplicateOptions.names(), *ReadOptions.names()], 1
        )
        hint = f"Did you mean {close[0]}?" if close else f"{method} takes {', '.join(known)}."
        raise OptionError(f"There is no option {name}. {hint}")
    options = METHODS[method].options(**settings)
    if "min_count" in settings and options.word_list is not None:
        raise OptionError(
            "word_list fixes the vocabulary, so min_count does not apply. Give one of them."
        )
    if settings.get("subsample") and options.subsample_mode == "none":
        raise OptionError(
            "subsample has no effect while subsample_mode is none. Set that to dirty, "
            "clean or weighted."
        )
    return options
