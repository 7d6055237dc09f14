"""`Vectors`: words, their matrix, and all that is known about how they were made."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np

from wordhood.arrays import Array
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.spelling import Spelling
from wordhood.errors import OptionError, WordError
from wordhood.io.folders import PathLike
from wordhood.results import Table
from wordhood.vectors.embed import TextVectors, Weighting
from wordhood.vectors.postprocess import postprocess
from wordhood.vectors.queries import neighbors as queries
from wordhood.vectors.queries.support import UNMEASURED
from wordhood.vectors.replicates import Replicates
from wordhood.vectors.space import Matrix, Space, dense, is_sparse, unit
from wordhood.vectors.subwords import Subwords
from wordhood.vectors.unknown import OmittedWords, explain_unknown

Part = TypeVar("Part")
Lazy: TypeAlias = Part | Callable[[], Part | None] | None
"""An optional part, or a function that fetches it when it is first needed."""


class Vectors:
    """Immutable word vectors. `vectors["word"]` is a row of `vectors.matrix`."""

    def __init__(
        self,
        words: Sequence[str],
        matrix: Any,
        *,
        counts: Any = None,
        contexts: Lazy[Array] = None,
        singular_values: Array | None = None,
        replicates: Lazy[Replicates] = None,
        subwords: Lazy[Subwords] = None,
        omitted: Lazy[OmittedWords] = None,
        spelling: Spelling | None = None,
        provenance: Mapping[str, Any] | None = None,
    ) -> None:
        self._parts: dict[str, Any] = {
            "words": list(words),
            "matrix": _read_only(matrix, np.float32),
            "counts": _read_only(counts, np.int64),
            "contexts": contexts,
            "singular_values": _read_only(singular_values, np.float64),
            "replicates": replicates,
            "subwords": subwords,
            "omitted": omitted,
            "spelling": spelling or Spelling(),
            "provenance": dict(provenance or {}),
        }
        self._check()

    def replace(self, **parts: Any) -> "Vectors":
        """A copy with some of the constructor's arguments changed."""
        return Vectors(**self._parts | parts)

    def select(self, rows: Sequence[int] | Array) -> "Vectors":
        """A model of only these rows."""
        at, replicates = np.asarray(rows, np.int64), self.replicates
        return self.replace(
            words=[self.words[row] for row in at.tolist()],
            matrix=self.matrix[at],
            counts=None if self.counts is None else self.counts[at],
            contexts=lambda: None if self.contexts is None else self.contexts[at],
            replicates=lambda: replicates and replicates.select(at),
            provenance=self.provenance | {"altered": "some words only"},
        )

    @property
    def words(self) -> list[str]:
        return self._part("words")

    @property
    def matrix(self) -> Matrix:
        """(words, dim), float32. A SciPy `csr_array` for sparse models."""
        return self._part("matrix")

    @property
    def dim(self) -> int:
        return self.matrix.shape[1]

    @property
    def counts(self) -> Array | None:
        """How often each word occurs in the corpus, if that is known; 0 where it is not."""
        return self._part("counts")

    @property
    def contexts(self) -> Array | None:
        return _read_only(self._part("contexts"), np.float32)

    @property
    def singular_values(self) -> Array | None:
        return self._part("singular_values")

    @property
    def replicates(self) -> Replicates | None:
        return self._part("replicates")

    @property
    def subwords(self) -> Subwords | None:
        return self._part("subwords")

    @property
    def omitted(self) -> OmittedWords | None:
        return self._part("omitted")

    @property
    def spelling(self) -> Spelling:
        return self._part("spelling")

    @property
    def provenance(self) -> dict[str, Any]:
        return self._part("provenance")

    @cached_property
    def index(self) -> dict[str, int]:
        """The row of each word, spelled exactly so."""
        return dict(zip(self.words, range(len(self)), strict=True))

    @cached_property
    def space(self) -> Space:
        return Space.of(self.matrix)

    def replicate_spaces(self) -> list[Space]:
        replicates = self.replicates
        return list(map(replicates.space, range(len(replicates)))) if replicates else []

    @property
    def empty(self) -> Array:
        """True for each word with no vector. Such a word is never an answer."""
        return self.space.lengths == 0

    @cached_property
    def precedence(self) -> Array:
        """Breaks ties: by falling count, then by row. Trained rows are in code-point order."""
        return np.arange(len(self)) - (0 if self.counts is None else self.counts * len(self))

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def __getitem__(self, word: str) -> Array:
        """The word's vector. A model with subwords makes one for a word that it lacks."""
        row = self.find(word)
        if row is None:
            if (vector := self.from_subwords(word)) is None:
                raise WordError(explain_unknown(self, word))
            return vector
        if not self.space.has([row]):
            raise WordError(f"{word!r} has an empty vector: the model knows nothing about it.")
        return dense(self.matrix[row : row + 1])[0]

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words, {self.dim:,} dimensions>"

    def __getstate__(self) -> dict[str, Any]:
        return {"_parts": {name: self._part(name) for name in self._parts}}

    def find(self, word: str) -> int | None:
        """The row of `word`, as it is or else after the model's own normalisation."""
        if not isinstance(word, str):
            raise OptionError(f"A word must be a string, got {word!r}.")
        return self.index.get(word, self.index.get(self.spelling.word(word)))

    def spelled(self, word: str) -> str:
        """The word as the model lists it, or as it is if the model lacks it."""
        row = self.find(word)
        return word if row is None else self.words[row]

    def from_subwords(self, word: str) -> Array | None:
        """A vector made from the word's n-grams alone, if the model knows any of them."""
        vector = self.subwords and self.subwords.vector(self.spelling.word(word))
        if vector is None or not vector.any():
            return None
        has_unit_rows = self.provenance.get("options", {}).get("normalize") in ("row", "both")
        return unit(vector) if has_unit_rows else vector

    def neighbors(
        self,
        words: str | Sequence[str],
        k: int = 10,
        *,
        minus: str | Sequence[str] = (),
        metric: queries.NeighbourMetric = "cosine",
        least: bool = False,
    ) -> Table:
        """The `k` words nearest to a word, or to a sum and difference; or the `least` near."""
        return queries.neighbors(self, _as_list(words), _as_list(minus), k, metric, least)

    def similarity(self, word: str, other: str, *, metric: queries.Metric = "cosine") -> Table:
        """One row, with the similarity and its range over the replicates."""
        return queries.similarity(self, word, other, metric)

    def analogy(
        self, a: str, b: str, c: str, k: int = 10, *, rule: queries.Rule = "3cosadd"
    ) -> Table:
        """The best answers to "`a` is to `b` as `c` is to what?"."""
        return queries.analogy(self, (a, b, c), k, rule)

    def odd_one_out(self, words: Sequence[str]) -> Table:
        """The words by their cosine with the group's mean, the odd one first."""
        return queries.odd_one_out(self, _as_list(words))

    def embed(
        self, texts: str | Iterable[str] | Corpus, weighting: Weighting = "mean"
    ) -> TextVectors:
        """Vectors of a corpus's documents, or of strings, split as the model's corpus was."""
        if isinstance(texts, Corpus):
            return TextVectors(self, texts, texts.names, weighting)
        from wordhood.corpus.read import read_like

        given = [texts] if isinstance(texts, str) else list(texts)
        return TextVectors(self, read_like(self.spelling, "texts", given), given, weighting)

    def postprocess(self, *, drop_replicates: bool = False, **settings: Any) -> "Vectors":
        """A copy with another `eigenvalue_weight`, `add_context` or `normalize`."""
        return postprocess(self, settings, drop_replicates)

    def info(self) -> Table:
        """One row that describes the model."""
        made, replicates = self.provenance, self.replicates
        corpus = made.get("corpus", {})
        facts = {
            "method": made.get("method"),
            "format": made.get("format"),
            "words": len(self),
            "dim": self.dim,
            "empty": np.count_nonzero(self.empty),
            "documents": corpus.get("documents"),
            "tokens": corpus.get("tokens"),
            "tokens_omitted": corpus["tokens"] - self.counts.sum()
            if corpus and self.counts is not None
            else None,
            "replicates": len(replicates or ()),
            "vary": replicates and replicates.vary,
            **made.get("options", {}),
            **made.get("figures", {}),
            **({"remedies": ", ".join(made["remedies"])} if "remedies" in made else {}),
        }
        notes = [f"There are {replicates.describe()}."] if replicates else [UNMEASURED]
        return Table({name: [value] for name, value in facts.items()}, notes=notes)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Store everything as a model folder."""
        from wordhood.vectors.store import save_model

        save_model(self, path, overwrite)

    def export(self, path: PathLike, format: str | None = None, *, overwrite: bool = False) -> None:
        """Write the words and matrix for another tool, in the format that the name implies."""
        from wordhood.vectors.export import export

        export(self, path, format, overwrite)

    def to_gensim(self) -> Any:
        from wordhood.vectors.formats.gensim import to_gensim

        return to_gensim(self)

    def _part(self, name: str) -> Any:
        part = self._parts[name]
        if callable(part):
            part = self._parts[name] = part()
        return part

    def _check(self) -> None:
        shape = self.matrix.shape
        if len(shape) != 2 or shape[0] != len(self) or not all(shape):
            raise OptionError(f"There are {len(self):,} words, but the matrix has shape {shape}.")
        if self.counts is not None and self.counts.shape != (len(self),):
            raise OptionError(f"There are {len(self):,} words, but {self.counts.size:,} counts.")
        if len(self.index) < len(self):
            twice = next(word for row, word in enumerate(self.words) if self.index[word] != row)
            raise OptionError(f"The word {twice!r} is listed twice.")
        with np.errstate(over="ignore", invalid="ignore"):
            broken = np.flatnonzero(~np.isfinite(self.space.lengths))
        if broken.size:
            raise OptionError(f"The vector of {self.words[broken[0]]!r} is not finite.")


def _read_only(values: Any, dtype: Any) -> Any:
    if values is None:
        return None
    if is_sparse(values):
        from scipy.sparse import csr_array

        return csr_array(values, dtype=dtype)
    view = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view


def _as_list(words: str | Sequence[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)
