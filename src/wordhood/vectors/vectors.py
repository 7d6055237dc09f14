"""`Vectors`: words, their matrix, and all that is known about how they were made."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np

from wordhood.core.arrays import Array
from wordhood.core.errors import OptionError, WordError, counted
from wordhood.core.folders import PathLike
from wordhood.core.table import Table
from wordhood.corpus.spelling import Spelling
from wordhood.vectors import queries
from wordhood.vectors.omitted import OmittedWords
from wordhood.vectors.replicates import Replicates
from wordhood.vectors.space import Space

Part = TypeVar("Part")
Lazy: TypeAlias = Part | Callable[[], Part | None] | None
"""An optional part, or a function that fetches it when it is first needed."""

_SUGGESTED_FROM = 200_000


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
            "omitted": omitted,
            "spelling": spelling or Spelling(),
            "provenance": dict(provenance or {}),
        }
        self._check()

    def replace(self, **parts: Any) -> "Vectors":
        """A copy with some of the constructor's arguments changed."""
        return Vectors(**self._parts | parts)

    @property
    def words(self) -> list[str]:
        return self._part("words")

    @property
    def matrix(self) -> Array:
        """(words, dim), float32."""
        return self._part("matrix")

    @property
    def dim(self) -> int:
        return self.matrix.shape[1]

    @property
    def counts(self) -> Array | None:
        """How often each word occurs in the corpus, if that is known."""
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
        return self.matrix[self.row(word)]

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words, {self.dim:,} dimensions>"

    def __getstate__(self) -> dict[str, Any]:
        return {"_parts": {name: self._part(name) for name in self._parts}}

    def find(self, word: str) -> int | None:
        """The row of `word`, as it is or else after the model's own normalisation."""
        if not isinstance(word, str):
            raise OptionError(f"A word must be a string, got {word!r}.")
        return self.index.get(word, self.index.get(self.spelling.word(word)))

    def row(self, word: str) -> int:
        """Like `find`, but says why a word has no vector."""
        row = self.find(word)
        if row is None:
            raise WordError(self._explain_unknown(word))
        if not self.space.has([row]):
            raise WordError(f"{word!r} has an empty vector: the model knows nothing about it.")
        return row

    def neighbors(
        self, words: str | Sequence[str], k: int = 10, *, minus: str | Sequence[str] = ()
    ) -> Table:
        """The `k` words nearest to a word, or to a sum and difference of words."""
        return queries.neighbors(self, _as_list(words), _as_list(minus), k)

    def similarity(self, word: str, other: str) -> Table:
        """One row, with the cosine and its range over the replicates."""
        return queries.similarity(self, word, other)

    def analogy(
        self, a: str, b: str, c: str, k: int = 10, *, rule: queries.Rule = "3cosadd"
    ) -> Table:
        """The best answers to "`a` is to `b` as `c` is to what?"."""
        return queries.analogy(self, (a, b, c), k, rule)

    def odd_one_out(self, words: Sequence[str]) -> Table:
        """The words by their cosine with the group's mean, the odd one first."""
        return queries.odd_one_out(self, _as_list(words))

    def info(self) -> Table:
        """One row that describes the model."""
        made, replicates = self.provenance, self.replicates
        corpus = made.get("corpus", {})
        facts = {
            "method": made.get("method"),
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
        }
        notes = [f"There are {replicates.describe()}."] if replicates else [queries.UNMEASURED]
        return Table({name: [value] for name, value in facts.items()}, notes=notes)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        from wordhood.vectors.storage import save

        save(self, path, overwrite)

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

    def _explain_unknown(self, word: str) -> str:
        spelled = self.spelling.word(word)
        if count := self.omitted and self.omitted.occurrences(spelled):
            return (
                f"{word!r} occurs only {counted(count, 'time')}, under the minimum count of "
                f"{self.provenance['options']['min_count']}. Train with a lower min_count."
            )
        # Only words that start or end alike are compared, which keeps the message quick.
        folded = spelled.lower()
        alike: dict[str, str] = {}
        for known in self.words[:_SUGGESTED_FROM]:
            lower = known.lower()
            if lower[:1] == folded[:1] or lower[-2:] == folded[-2:]:
                alike.setdefault(lower, known)
        close = [alike[lower] for lower in get_close_matches(folded, alike, 5, 0.7)]
        hint = f" Close spellings: {', '.join(map(repr, close))}." if close else ""
        return f"{word!r} is not in the model.{hint}"


def _read_only(values: Any, dtype: Any) -> Array | None:
    if values is None:
        return None
    view = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view


def _as_list(words: str | Sequence[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)
