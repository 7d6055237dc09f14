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
    "using": "core.resources",
    "Corpus": "corpus.corpus",
    "Table": "core.table",
    "Vectors": "vectors.vectors",
    "from_gensim": "vectors.gensim",
    "load": "vectors.loading",
    "to_gensim": "vectors.gensim",
    "train": "training.train",
    "build_survey": "evaluation.survey.building",
    "score_survey": "evaluation.survey.scoring",
    "reliability": "diagnostics.reliability",
    "audit": "diagnostics.audit",
    "mend": "diagnostics.remedies",
    "estimate_counts": "diagnostics.frequency",
    "evaluate": "evaluation.evaluate",
    "benchmarks": "evaluation.catalogue",
    "sweep": "evaluation.sweep.running",
    "consensus": "diagnostics.consensus",
    "survival": "diagnostics.survival",
    "run_study": "study.running",
    "verify": "study.verifying",
    "Study": "study.study",
    "explore": "explorer.serving",
    "measure_change": "change.measuring",
    "history": "change.storage",
    "open_change": "change.storage",
    "align": "change.aligning",
    "compare_periods": "change.aligning",
    "score_change": "change.gold",
    "contrast": "change.contrasting",
    "axis": "change.axes",
}

__all__ = [
    "Corpus",
    "CorpusError",
    "FormatError",
    "Notice",
    "OptionError",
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
