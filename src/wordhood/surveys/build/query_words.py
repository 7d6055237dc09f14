"""Chooses the query words: the user's own, or a draw balanced by frequency and word class."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import regex

from wordhood.errors import OptionError, counted, listing, notify
from wordhood.io.tables import WordList, read_words
from wordhood.surveys.build.lexicons import UNLABELLED, Classes
from wordhood.surveys.design import QueryWord
from wordhood.surveys.options import MAX_QUERIES, SHEET_FLAG, SurveyOptions
from wordhood.surveys.pool import Pool

BANDS = ("frequent", "medium", "rare", "unknown")
MAX_CLASSES = 500

_TWO_BAND_SHARES = {"frequent": 7, "rare": 3}
_READABLE = regex.compile(r"\p{L}[\p{L}\p{M}\p{N}'_-]*")

Kind = tuple[tuple[str, str], ...]
"""A word's value in each column."""


def choose_queries(
    pool: Pool, words: WordList | None, lexicons: list[Classes], options: SurveyOptions
) -> list[QueryWord]:
    """Look up `words`, or draw some if it is None. They are sorted by class and frequency band."""
    bands = _bands(pool, options)
    columns = dict.fromkeys(name for lexicon in lexicons for name in next(iter(lexicon.values())))

    def kind(place: int) -> Kind:
        # Where two sources have a column, the first decides.
        known = {k: v for lexicon in lexicons[::-1] for k, v in lexicon.get(place, {}).items()}
        return tuple((name, known.get(name, UNLABELLED)) for name in columns)

    if words is None:
        cells: dict[Kind, dict[str, list[int]]] = {}
        for place in _eligible(pool, lexicons, bands, options):
            cells.setdefault(kind(place), {}).setdefault(bands[place], []).append(place)
        places = _draw(cells, options)
    else:
        places = _own_words(pool, words, options)
    return [
        QueryWord(
            pool.words[place],
            None if pool.counts is None else int(pool.counts[place]) or None,
            {"frequency": bands[place], **dict(kind(place))},
        )
        for place in sorted(places, key=lambda place: (kind(place), BANDS.index(bands[place])))
    ]


def _bands(pool: Pool, options: SurveyOptions) -> list[str]:
    """Each word's frequency band. They are unequal, as thirds would hold mostly rare words."""
    frequencies = pool.frequencies
    if options.rare_below is None and not pool.ordered:
        return ["unknown"] * len(pool.words)
    if options.rare_below is None:
        size = min(options.pool, int(np.count_nonzero(~np.isnan(frequencies))))
        upper, lower = frequencies[(size - 1) // 16], frequencies[(size - 1) // 4]
    elif pool.counts is None:
        raise OptionError(
            "--rare-below needs word counts, and no model has any. Attach them with --counts."
        )
    else:
        upper = lower = options.rare_below
    conditions = [frequencies >= upper, frequencies >= lower, frequencies < lower]
    return np.select(conditions, BANDS[:3], BANDS[3]).tolist()


def _eligible(
    pool: Pool, lexicons: list[Classes], bands: list[str], options: SurveyOptions
) -> list[int]:
    commonest = pool.words[: options.pool] if pool.ordered else pool.words
    places = [
        place
        for place, word in enumerate(commonest)
        if bands[place] != "unknown" or not pool.ordered
        if all(place in lexicon for lexicon in lexicons)
        if options.sheet is not None or _READABLE.fullmatch(word)
    ]
    if not places:
        raise OptionError(
            f"None of the {len(commonest):,} commonest shared words can be a "
            "query, which starts with a letter and is in each word sheet or lexicon given. "
            "Raise --pool, or name the queries with --words."
        )
    if len(places) < options.queries:
        notify(f"Only {len(places):,} words qualify as queries, not {options.queries:,}.")
    return places


def _draw(cells: dict[Kind, dict[str, list[int]]], options: SurveyOptions) -> list[int]:
    """Take from the class, and then the band, that is furthest behind, while it has words left."""
    if len(cells) > MAX_CLASSES:
        raise OptionError(
            f"The columns sort the words into {len(cells):,} classes, and at most {MAX_CLASSES} "
            "can be balanced. Choose fewer columns with --balance."
        )
    generator = np.random.default_rng(options.seed)
    for by_band in cells.values():
        for places in by_band.values():
            generator.shuffle(places)
    shares = _TWO_BAND_SHARES if options.rare_below else dict.fromkeys(BANDS, 1)
    taken, drawn = Counter[Any](), list[int]()

    def behind(kind: Kind, band: str) -> tuple[float, float]:
        return (taken[kind, band] + 0.5) / shares[band], (taken[band] + 0.5) / shares[band]

    while cells and len(drawn) < options.queries:
        kind = min(cells, key=lambda kind: (taken[kind], sum(taken[value] for value in kind)))
        _, band = min((behind(kind, band), band) for band in cells[kind])
        drawn.append(cells[kind][band].pop())
        taken.update([kind, *kind, band, (kind, band)])
        if not cells[kind][band]:
            del cells[kind][band]
        if not cells[kind]:
            del cells[kind]
    return drawn


def _own_words(pool: Pool, source: WordList, options: SurveyOptions) -> list[int]:
    """`source` is a file, a collection of words, or words separated by commas."""
    if isinstance(source, str) and not (os.path.isfile(source) or Path(source).suffix):  # noqa: PTH113
        source = source.replace(",", " ").split()
    words = read_words(source, options.sheet_encoding, SHEET_FLAG)
    if len(words) > MAX_QUERIES:
        raise OptionError(
            f"There are {len(words):,} query words, and a survey takes at most {MAX_QUERIES:,}. "
            "To draw some of them, give the list as --sheet, under the heading word."
        )
    found = {word: pool.find(word) for word in words}
    missing = [word for word, place in found.items() if place is None]
    places = list(dict.fromkeys(place for place in found.values() if place is not None))
    if not places:
        raise OptionError(
            f"None of the query words ({listing(missing)}) has a vector in every model. Check "
            "their spelling, or leave out --words to have queries drawn."
        )
    if missing:
        notify(
            f"Left out {counted(len(missing), 'query word')} that some model lacks: "
            f"{listing(missing)}."
        )
    if repeats := sum(found[word] is not None for word in words) - len(places):
        notify(f"Left out {counted(repeats, 'repeated query word')}.")
    return places
