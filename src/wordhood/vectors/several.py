"""Takes several models as users give them, and finds what they have in common."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from wordhood.core.arrays import Array
from wordhood.core.errors import OptionError
from wordhood.vectors.loading import load
from wordhood.vectors.options import LoadOptions
from wordhood.vectors.vectors import Vectors


def named_models(models: Any, **loading: Any) -> dict[str, Vectors]:
    """A model, a path, a list of either, or a mapping of names to them. `loading` is for paths."""
    given = as_list(models)
    if not given:
        raise OptionError("Give at least one model.")
    for model in given:
        if not isinstance(model, Vectors | str | os.PathLike):
            raise OptionError(
                f"A model must be Vectors or a path, got {type(model).__name__}. "
                "wordhood.from_gensim converts gensim's."
            )
    names = list(map(str, models)) if isinstance(models, Mapping) else _names(given)
    opened = (model if isinstance(model, Vectors) else load(model, **loading) for model in given)
    return dict(zip(names, opened, strict=True))


def as_list(models: Any) -> list[Any]:
    """The models or paths, unopened and without names."""
    if isinstance(models, Vectors | str | os.PathLike) or not isinstance(models, Iterable):
        return [models]
    return list(models.values() if isinstance(models, Mapping) else models)


def take_loading(settings: dict[str, Any], models: Any) -> dict[str, Any]:
    """Take the keywords of `load` out of `settings`. An encoding may serve other files too."""
    loading = {name: settings.pop(name) for name in LoadOptions.names() if name in settings}
    unused = sorted(loading.keys() - {"encoding"})
    # Looking into an iterator would use it up.
    given = [] if isinstance(models, Iterator) else as_list(models)
    if unused and given and all(isinstance(model, Vectors) for model in given):
        raise OptionError(f"{unused[0]} applies to opening a file. Give it to wordhood.load.")
    return loading


def one_model(model: Any, **loading: Any) -> Vectors:
    """A model as it is, or opened from its path."""
    return next(iter(named_models([model], **loading).values()))


def shared_rows(models: Iterable[Vectors]) -> Array:
    """(models, words): each one's rows of the words that all have a vector for.

    Words must be spelled exactly alike, and keep the first model's order.
    """
    first, *others = models
    rows = np.flatnonzero(~first.empty)[None]
    for model in others:
        own = np.array([model.index.get(first.words[row], -1) for row in rows[0].tolist()], int)
        rows = np.vstack([rows, own])[:, (own >= 0) & ~model.empty[own]]
    return rows


def _names(models: list[Any]) -> list[str]:
    """Short, distinct, and without more of the user's folders than it takes."""

    def name(model: Any, depth: int) -> str:
        if isinstance(model, Vectors):
            return model.provenance.get("method", "model")
        return "/".join(Path(model).resolve().parts[-depth:])

    names = min(
        ([name(model, depth) for model in models] for depth in (1, 2, 3)),
        key=lambda names: -len(set(names)),
    )
    uses, seen = Counter(names), Counter[str]()
    for place, repeated in enumerate(names):
        seen[repeated] += 1
        if uses[repeated] > 1:
            names[place] = f"{repeated} ({seen[repeated]})"
    return names
