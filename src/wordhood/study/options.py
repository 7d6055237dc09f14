"""The options of `run_study`."""

import os
from dataclasses import dataclass
from typing import Any, NamedTuple

from wordhood.change.options import PeriodOptions, UsageOptions
from wordhood.errors import OptionError
from wordhood.io.outputs import PathLike
from wordhood.io.tables import read_words
from wordhood.options import checked, default, option
from wordhood.training.options import MethodOptions
from wordhood.training.settings import TrainingOptions, method_options


@dataclass(frozen=True, kw_only=True)
class StudyOptions(PeriodOptions):
    by: str | None = option(
        None, "A column of years or dates, to measure change by. By default, year if there is one."
    )
    groups: str | None = option(None, "A column, such as party, whose groups to contrast.")
    method: str = option("stable", "The training method.")
    replicates: int | None = option(
        None,
        "How often to retrain on resampled documents. By default not at all, or 20 times where "
        "recurrence cannot be predicted.",
        low=0,
        high=1000,
    )
    unit: str | None = default(UsageOptions, "unit", None)
    within: tuple[str, ...] = default(UsageOptions, "within", ())
    lexicon: PathLike | None = option(
        None, "Words rated for valence, arousal and dominance: a file, or warriner.", flag=str
    )
    benchmarks: bool = option(True, "Score the model on those benchmarks that are at hand.")
    title: str | None = option(None, "The report's title.")
    credit: str | None = option(None, "Whom the texts come from, for the methods and references.")


class Request(NamedTuple):
    study: StudyOptions
    words: tuple[str, ...]
    training: dict[str, Any]
    method: MethodOptions


def make_request(words: Any, study: StudyOptions, training: TrainingOptions) -> Request:
    """Every mistake that can show before the texts are read."""
    rest = training.given
    if study.replicates == 1:
        raise OptionError("replicates must be 0 or at least 2, since they are compared in pairs.")
    if "start_from" in rest:
        raise OptionError("A study rests on its texts alone, so it cannot start from a model.")
    if not isinstance(study.lexicon, str | os.PathLike | None):
        raise OptionError("A study keeps a copy of its lexicon, so give it as a file.")
    if "word_list" in rest:
        rest["word_list"] = read_words(rest["word_list"])
    method = method_options(study.method, rest)
    plain = {name: getattr(method, name) for name in rest}
    return Request(
        study,
        checked("words", words, tuple[str, ...]),
        dict(sorted(plain.items())),
        method,
    )
