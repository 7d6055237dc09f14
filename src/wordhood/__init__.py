"""Word embeddings you can trust."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wordhood.errors import (
    CorpusError,
    FormatError,
    Notice,
    OptionError,
    StorageError,
    TrainingError,
    WordError,
    WordhoodError,
)
from wordhood.version import VERSION as __version__

if TYPE_CHECKING:
    from wordhood.change.contrast import contrast
    from wordhood.change.drift.compare_periods import align, compare_periods
    from wordhood.change.measure import measure_change
    from wordhood.change.score_change import score_change
    from wordhood.change.store import history, open_change
    from wordhood.concepts.axis import axis
    from wordhood.corpus.corpus import Corpus
    from wordhood.diagnostics.audit.audit import audit
    from wordhood.diagnostics.consensus import consensus
    from wordhood.diagnostics.frequency import estimate_counts
    from wordhood.diagnostics.mend import mend
    from wordhood.diagnostics.reliability.reliability import reliability
    from wordhood.diagnostics.survival import survival
    from wordhood.evaluation.benchmarks import benchmarks
    from wordhood.evaluation.evaluate import evaluate
    from wordhood.explorer.explore import explore
    from wordhood.results import Result, Table
    from wordhood.runtime.resources import using
    from wordhood.study.run_study import run_study
    from wordhood.study.study import Study
    from wordhood.study.verify import verify
    from wordhood.surveys.build.build_survey import build_survey
    from wordhood.surveys.score.score_survey import score_survey
    from wordhood.sweeps.sweep import sweep
    from wordhood.training.train import train
    from wordhood.vectors.formats.gensim import from_gensim, to_gensim
    from wordhood.vectors.load import load
    from wordhood.vectors.vectors import Vectors

# Imported on first use, so that a query does not wait for the trainers.
_HOMES = {
    "Corpus": "corpus.corpus",
    "Result": "results",
    "Study": "study.study",
    "Table": "results",
    "Vectors": "vectors.vectors",
    "align": "change.drift.compare_periods",
    "audit": "diagnostics.audit.audit",
    "axis": "concepts.axis",
    "benchmarks": "evaluation.benchmarks",
    "build_survey": "surveys.build.build_survey",
    "compare_periods": "change.drift.compare_periods",
    "consensus": "diagnostics.consensus",
    "contrast": "change.contrast",
    "estimate_counts": "diagnostics.frequency",
    "evaluate": "evaluation.evaluate",
    "explore": "explorer.explore",
    "from_gensim": "vectors.formats.gensim",
    "history": "change.store",
    "load": "vectors.load",
    "measure_change": "change.measure",
    "mend": "diagnostics.mend",
    "open_change": "change.store",
    "reliability": "diagnostics.reliability.reliability",
    "run_study": "study.run_study",
    "score_change": "change.score_change",
    "score_survey": "surveys.score.score_survey",
    "survival": "diagnostics.survival",
    "sweep": "sweeps.sweep",
    "to_gensim": "vectors.formats.gensim",
    "train": "training.train",
    "using": "runtime.resources",
    "verify": "study.verify",
}

__all__ = [
    "Corpus",
    "CorpusError",
    "FormatError",
    "Notice",
    "OptionError",
    "Result",
    "StorageError",
    "Study",
    "Table",
    "TrainingError",
    "Vectors",
    "WordError",
    "WordhoodError",
    "__version__",
    "align",
    "audit",
    "axis",
    "benchmarks",
    "build_survey",
    "compare_periods",
    "consensus",
    "contrast",
    "estimate_counts",
    "evaluate",
    "explore",
    "from_gensim",
    "history",
    "load",
    "measure_change",
    "mend",
    "open_change",
    "reliability",
    "run_study",
    "score_change",
    "score_survey",
    "survival",
    "sweep",
    "to_gensim",
    "train",
    "using",
    "verify",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wordhood' has no attribute {name!r}")
    return getattr(import_module(f"wordhood.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
