"""Takes groups of documents as users name them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wordhood.change.options import MAX_GROUPS
from wordhood.core.arrays import Array
from wordhood.core.errors import OptionError, listing
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.groups import group_documents

UNCHOSEN = -2
"""The label of a document in a group that was not asked for."""


def choose_groups(corpus: Corpus, by: str, wanted: Sequence[Any] = ()) -> tuple[list[str], Array]:
    """The groups' names, and each document's place among them. Without a value, it has -1."""
    values, numbers = group_documents(corpus, by)
    names = list(map(str, values))
    places = {name.casefold(): place for place, name in enumerate(names)}
    for name in wanted:
        if str(name).casefold() not in places:
            raise OptionError(f"No document has the {by} {name!r}, only {listing(names, 12)}.")
    chosen = list(dict.fromkeys(places[str(name).casefold()] for name in wanted))
    chosen = chosen or list(range(len(names)))
    if not 2 <= len(chosen) <= MAX_GROUPS:
        raise OptionError(
            f"From 2 to {MAX_GROUPS} groups can be compared, but {by} gives {len(chosen):,}: "
            f"{listing([names[place] for place in chosen])}. Choose another column or groups."
        )
    renumbered = np.append(np.full(len(names), UNCHOSEN), -1)
    renumbered[chosen] = np.arange(len(chosen))
    return [names[place] for place in chosen], renumbered[numbers]
