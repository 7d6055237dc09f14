"""The word that fits a group least."""

from collections.abc import Sequence

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import OptionError
from wordhood.results import Table
from wordhood.vectors.queries.support import QueryWords, extremes, share
from wordhood.vectors.space import Space, unit
from wordhood.vectors.word_matrix import WordMatrix


def odd_one_out(vectors: WordMatrix, words: Sequence[str]) -> Table:
    def to_mean(_: Space, asked: Array) -> Array:
        return np.vecdot(unit(asked), unit(unit(asked).sum(axis=0)))

    distinct = list(dict.fromkeys(QueryWords(vectors, words).names))
    if len(distinct) < 3:
        raise OptionError(f"Give at least three different words, not {len(distinct)}.")
    query = QueryWords(vectors, distinct)
    cosines = query.ask(to_mean)
    order = np.argsort(cosines, kind="stable")
    again = query.ask_replicates(to_mean, cosines.shape)[:, order]
    names = [distinct[i] for i in order]
    columns = {
        "word": names,
        "similarity": cosines[order],
        "support": share(again == again.min(axis=1, keepdims=True)),
        **extremes("similarity", again, cosines[order]),
    }
    notes = query.notes(
        "Support is the share of {} in which the word is the odd one.", again, names
    )
    return Table(columns, title=f"The odd one out is {names[0]}", notes=notes)
