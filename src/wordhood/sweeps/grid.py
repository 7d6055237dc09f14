"""Expands settings from a TOML file and from keywords into the cells of a grid."""

import math
import os
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from wordhood.corpus.options import ReadOptions
from wordhood.errors import FormatError, OptionError, listing, notify
from wordhood.evaluation.benchmarks import BenchmarkSources
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.io.inputs import Input
from wordhood.io.outputs import PathLike
from wordhood.options import Options, any_of, checked, option
from wordhood.training.methods.registry import METHODS
from wordhood.training.options import MethodOptions, ReplicateOptions
from wordhood.training.settings import method_options

MOST_CELLS = 10_000
GRIDS = ("levy", "schnabel", "size")
"""Those that come with wordhood."""

SETTINGS = {spec.name: spec for method in METHODS.values() for spec in fields(method.options)}

GridSource = PathLike | Mapping[str, object]


@any_of({name: method.options for name, method in METHODS.items()}, several=True)
@dataclass(frozen=True, kw_only=True)
class GridOptions(Options):
    method: str | Sequence[str] | None = option(None, "The methods to try.")
    share: float | Sequence[float] | None = option(
        None, "The parts of the corpus to train on, such as 0.25,1."
    )
    by: str | Sequence[str] | None = option(
        None, "Settings that get rows of their own, instead of being tuned."
    )


class GridCell(NamedTuple):
    settings: dict[str, Any]
    """The method, the share of the corpus, and each setting that the grid gives the method."""
    options: MethodOptions

    @property
    def method(self) -> str:
        return self.settings["method"]

    @property
    def share(self) -> float:
        return self.settings.get("share", 1.0)


@dataclass(frozen=True)
class Grid:
    cells: list[GridCell]
    by: list[str]
    """The settings that make the rows of the table. The others are tuned, but for the seed."""
    on: BenchmarkSources | None


def make_grid(source: GridSource | None, keywords: Mapping[str, Any]) -> Grid:
    """Expand settings into cells. `keywords` override what `source` says, in any section."""
    given = _normal({} if source is None else _read(source))
    sections = {name: _normal(given.pop(name)) for name in list(given) if name in METHODS}
    keywords = _normal(keywords)
    common = given | keywords
    methods = _values(common.pop("method", list(sections) or "stable"), "method")
    on, by = common.pop("on", None), common.pop("by", None)
    taken = {"share", *(name for method in methods for name in _names(method))}
    unused = [name for name in common if name not in taken]
    for name in unused:
        # A file may hold settings for methods that are left out this time.
        if name in keywords or name not in SETTINGS:
            _refuse(methods[0], name, common[name])
    unused += [f"[{name}]" for name in sections if name not in methods]
    if unused and "method" not in keywords:
        notify(f"The grid's methods are {listing(methods)}, so it does not use {listing(unused)}.")
    grids = {}
    for method in methods:
        own = {name: value for name, value in common.items() if name in [*_names(method), "share"]}
        overriding = {name: own[name] for name in own.keys() & keywords.keys()}
        settings = {"method": method} | own | sections.get(method, {}) | overriding
        grids[method] = {name: _values(values, name) for name, values in settings.items()}
    if (size := sum(math.prod(map(len, own.values())) for own in grids.values())) > MOST_CELLS:
        raise OptionError(f"The grid has {size:,} cells, over the limit of {MOST_CELLS:,}.")
    cells = [
        _cell(dict(zip(own, values, strict=True)))
        for own in grids.values()
        for values in product(*own.values())
    ]
    if len({repr(cell.settings) for cell in cells}) < len(cells):
        raise OptionError(
            "Two files or models of the grid have one name, so the tables could not tell their "
            "cells apart. Give them as files with different names."
        )
    return Grid(cells, _rows_by(by, cells), on)


def refuse_replicates(names: Iterable[str]) -> None:
    for name in names:
        if name in ReplicateOptions.names() and name not in SETTINGS:
            raise OptionError(
                f"A sweep has no option {name}, since each cell is one run. To allow for training "
                "noise, give several seeds, as in seed=[1, 2, 3] or --seed 1,2,3."
            )


def _read(source: GridSource) -> dict[str, Any]:
    if isinstance(source, Mapping):
        return dict(source)
    if source in GRIDS and not Path(source).is_file():
        return tomllib.loads((files(__package__) / "grids" / f"{source}.toml").read_text("utf-8"))
    if not isinstance(source, str | os.PathLike) or not Path(source).is_file():
        raise OptionError(f"The grid {source} is neither a TOML file nor one of {listing(GRIDS)}.")
    try:
        return tomllib.loads("".join(Input.of(source).lines("utf-8")))
    except tomllib.TOMLDecodeError as error:
        raise FormatError(
            f'{source} is not valid TOML: {error}. Write lines like method = ["svd", "sgns"].'
        ) from None


def _normal(settings: Any) -> dict[str, Any]:
    """Turn names that are written as flags into keywords."""
    if not isinstance(settings, Mapping):
        raise OptionError(f"A method's own settings go in a section like [svd], got {settings!r}.")
    names = (name.lower() for name in settings)
    spelled = (name if name in METHODS else name.replace("-", "_") for name in names)
    plain = ("method" if name == "methods" else name for name in spelled)
    return dict(zip(plain, settings.values(), strict=True))


def _refuse(method: str, name: str, value: Any) -> NoReturn:
    if name in BenchmarkOptions.names():
        flag = name.replace("_", "-")
        raise OptionError(f"{name} is about scoring, not the grid. Give it apart, as --{flag}.")
    refuse_replicates([name])
    if name not in ReadOptions.names():
        method_options(method, {name: value})  # Which explains most mistakes.
    raise OptionError(f"A sweep cannot vary {name}. Prepare a corpus for each value.")


def _names(method: Any) -> list[str]:
    if not isinstance(method, str) or method not in METHODS:
        raise OptionError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    return METHODS[method].options.names()


def _values(given: Any, name: str) -> list[Any]:
    if not isinstance(given, list | tuple | range) or name == "word_list":
        return [given]
    if not given:
        raise OptionError(f"{name} has no values. Give at least one, or leave it out.")
    return [value for place, value in enumerate(given) if value not in given[:place]]


def _cell(settings: dict[str, Any]) -> GridCell:
    if "share" in settings:
        settings["share"] = checked("share", settings["share"], float, 0.001, 1)
    own = {name: value for name, value in settings.items() if name not in ("method", "share")}
    for name in sorted(own.keys() - SETTINGS.keys()):
        _refuse(settings["method"], name, own[name])
    options = method_options(settings["method"], own)
    recorded = options.record()
    return GridCell(settings | {name: recorded[name] for name in own}, options)


def _rows_by(by: Any, cells: list[GridCell]) -> list[str]:
    present = list(dict.fromkeys(name for cell in cells for name in cell.settings))
    asked = [] if by is None else [str(name).replace("-", "_") for name in _values(by, "by")]
    for name in asked:
        if name not in present:
            raise OptionError(f"by names {name}, but the grid has only {listing(present, 20)}.")
    always = (name for name in ("method", "share") if name in present)
    return list(dict.fromkeys([*asked, *always]))
