"""Word embeddings you can trust."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wordhood.core.errors import (
    CorpusError,
    FormatError,
    Notice,
    OptionError,
    StorageError,
    TrainingError,
    WordError,
    WordhoodError,
)
from wordhood.core.version import VERSION as __version__

if TYPE_CHECKING:
    from wordhood.change.aligning import align, compare_periods
    from wordhood.change.axes import axis
    from wordhood.change.contrasting import contrast
    from wordhood.change.gold import score_change
    from wordhood.change.measuring import measure_change
    from wordhood.change.storage import history, open_change
    from wordhood.core.resources import using
    from wordhood.core.result import Result
    from wordhood.core.table import Table
    from wordhood.corpus.corpus import Corpus
    from wordhood.diagnostics.audit import audit
    from wordhood.diagnostics.consensus import consensus
    from wordhood.diagnostics.frequency import estimate_counts
    from wordhood.diagnostics.reliability import reliability
    from wordhood.diagnostics.remedies import mend
    from wordhood.diagnostics.survival import survival
    from wordhood.evaluation.catalogue import benchmarks
    from wordhood.evaluation.evaluate import evaluate
    from wordhood.evaluation.survey.building import build_survey
    from wordhood.evaluation.survey.scoring import score_survey
    from wordhood.evaluation.sweep.running import sweep
    from wordhood.explorer.serving import explore
    from wordhood.study.running import run_study
    from wordhood.study.study import Study
    from wordhood.study.verifying import verify
    from wordhood.training.train import train
    from wordhood.vectors.gensim import from_gensim, to_gensim
    from wordhood.vectors.loading import load
    from wordhood.vectors.vectors import Vectors

# Imported on first use, so that a query does not wait for the trainers.
_HOMES = {
    "Corpus": "corpus.corpus",
    "Result": "core.result",
    "Study": "study.study",
    "Table": "core.table",
    "Vectors": "vectors.vectors",
    "align": "change.aligning",
    "audit": "diagnostics.audit",
    "axis": "change.axes",
    "benchmarks": "evaluation.catalogue",
    "build_survey": "evaluation.survey.building",
    "compare_periods": "change.aligning",
    "consensus": "diagnostics.consensus",
    "contrast": "change.contrasting",
    "estimate_counts": "diagnostics.frequency",
    "evaluate": "evaluation.evaluate",
    "explore": "explorer.serving",
    "from_gensim": "vectors.gensim",
    "history": "change.storage",
    "load": "vectors.loading",
    "measure_change": "change.measuring",
    "mend": "diagnostics.remedies",
    "open_change": "change.storage",
    "reliability": "diagnostics.reliability",
    "run_study": "study.running",
    "score_change": "change.gold",
    "score_survey": "evaluation.survey.scoring",
    "survival": "diagnostics.survival",
    "sweep": "evaluation.sweep.running",
    "to_gensim": "vectors.gensim",
    "train": "training.train",
    "using": "core.resources",
    "verify": "study.verifying",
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
