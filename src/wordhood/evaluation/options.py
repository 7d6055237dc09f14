"""How test sets are read and scored."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from wordhood.io.inputs import check_encoding
from wordhood.io.outputs import PathLike
from wordhood.options import Options, option


@dataclass(frozen=True, kw_only=True)
class BenchmarkOptions(Options):
    task: str | None = option(
        None, "What your own files test, such as similarity or tagging. By default, as they look."
    )
    test_encoding: str = option("utf-8", "Encoding of your own test files.")
    prototypes: PathLike | None = option(
        None, "For selectional preference: each verb's typical arguments.", flag=Path
    )
    train_on: PathLike | None = option(
        None,
        "For your own tagging file: train on this one, instead of cross-validating.",
        flag=Path,
    )
    tag_column: int | None = option(
        None, "For your own tagging file: the column of the tags, counting from 1.", low=1
    )
    match_case: bool = option(
        False, "Tell words apart by case, instead of taking the commonest spelling."
    )
    candidates: int = option(
        300_000, "Analogies are asked and answered among so many frequent words.", low=4
    )
    pearson: bool = option(False, "Use Pearson's correlation instead of Spearman's.")
    learned_metric: bool = option(
        False, "Also score rated pairs by a cross-validated, reweighted cosine."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_encoding(self.test_encoding)


@dataclass(frozen=True, kw_only=True)
class EvaluationOptions(BenchmarkOptions):
    unknown: Literal["skip", "zero", "subwords"] = option(
        "skip",
        "Items with an unknown word are left out (skip), count as cosine 0 or as wrong (zero), "
        "or are left out unless fastText can compose the word (subwords).",
    )
    group: tuple[str, ...] = option(
        (), "Models whose names contain this are runs of one method. May be repeated."
    )
    runs: int = option(5, "Score at most so many of each model's replicates.", low=0)
    resamples: int = option(1000, "Bootstrap resamples of the test items.", low=100, high=10_000)
    seed: int = option(1, "Seed of the bootstrap and of the random baseline.", low=0)
