"""How a survey is built, and how its answers are scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from wordhood.errors import OptionError
from wordhood.io.inputs import check_encoding
from wordhood.io.outputs import PathLike
from wordhood.io.tables import Frame
from wordhood.options import Options, checked, option

MAX_QUERIES = 2000
MAX_MODELS = 26
"""Each may add an option to a question, and options are lettered."""
SHEET_FLAG = "--sheet-encoding"


@dataclass(frozen=True, kw_only=True)
class SheetAndSeedOptions(Options):
    sheet_encoding: str = option(
        "utf-8", "Encoding of word lists and sheets, and of those answer files that are not UTF-8."
    )
    seed: int = option(0, "Seed of the random draws.", low=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_encoding(self.sheet_encoding)


@dataclass(frozen=True, kw_only=True)
class SurveyOptions(SheetAndSeedOptions):
    study: Literal["both", "comparative", "intruder"] = option("both", "Which questions to ask.")
    queries: int = option(100, "How many query words to draw.", low=1, high=MAX_QUERIES)
    sheet: PathLike | Frame | Mapping[str, Sequence[object]] | None = option(
        None, "A sheet of words to draw from, with columns to balance, such as pos.", flag=Path
    )
    conllu: PathLike | None = option(
        None, "CoNLL-U files that give each word's usual part of speech.", flag=Path
    )
    wordnet: PathLike | None = option(
        None, "A WordNet database folder, for part of speech and abstractness.", flag=Path
    )
    balance: tuple[str, ...] = option(
        (), "Use only this column of the sheet or lexicon. May be repeated."
    )
    pool: int = option(50_000, "Draw among only so many of the commonest words.", low=1)
    rare_below: int | None = option(
        None, "Make 3 in 10 queries rarer than this count, instead of using three bands.", low=2
    )
    ranks: tuple[int, ...] = option(
        (1, 5, 50), "The neighbour ranks to compare, separated by commas.", flag=str
    )
    intruder_rank: int = option(100, "The nearest rank that an intruder may have.", low=3)
    count_tolerance: int = option(
        500, "How far an intruder's count may be from the other three words' mean.", low=0
    )
    forms: int | None = option(
        None,
        "Share the questions out over so many questionnaires. By default, the fewest in which no "
        "question helps to answer another.",
        low=1,
        high=200,
    )
    title: str = option("Word survey", "The heading that raters see.")

    def __post_init__(self) -> None:
        given: Any = self.ranks
        if isinstance(given, str):
            given = [int(n) if n.isdecimal() else n for n in given.replace(",", " ").split()]
        given = given if isinstance(given, list | tuple | range) else [given]
        ranks = sorted({checked("Each of ranks", rank, int, 1, 100_000) for rank in given})
        if not 1 <= len(ranks) <= 20:
            raise OptionError(f"Give between 1 and 20 ranks, such as 1,5,50; got {len(ranks)}.")
        object.__setattr__(self, "ranks", tuple(ranks))
        super().__post_init__()


@dataclass(frozen=True, kw_only=True)
class ScoreOptions(SheetAndSeedOptions):
    permutations: int = option(19_999, "Random draws for each test.", low=99, high=1_000_000)
