"""Post-processing (Levy et al., 2015): eigenvalue weighting, context vectors and normalisation."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import OptionError, notify
from wordhood.options import Options, option
from wordhood.vectors.parts.subwords import Subwords
from wordhood.vectors.space import Matrix, inverse, is_sparse, scaled, unit_length
from wordhood.vectors.word_matrix import WordMatrix

Normalize = Literal["none", "row", "column", "both"]
NO_SUBWORDS = "With context vectors added, the model can make no vectors for unknown words."


class Processed(NamedTuple):
    matrix: Matrix
    contexts: Array | None
    subwords: Subwords | None


@dataclass(frozen=True, kw_only=True)
class Processing(Options):
    """The steps are taken in the order of these fields, and columns come before rows."""

    eigenvalue_weight: float = option(
        0.0, "Scale each dimension by its singular value to this power.", low=0, high=1
    )
    add_context: bool = option(False, "Add each word's context vector to its word vector.")
    normalize: Normalize = option("none", "Scale rows, columns or both to length 1.")

    @classmethod
    def within(cls, settings: Mapping[str, Any]) -> Self:
        """The post-processing among a model's recorded options."""
        return cls(**{name: settings[name] for name in cls.names() if name in settings})

    def apply(
        self,
        matrix: Matrix,
        contexts: Array | None,
        singular_values: Array | None,
        subwords: Subwords | None = None,
        done: Self | None = None,
    ) -> Processed:
        """Process the arrays, which have already had the steps `done` (never normalisation)."""
        done = done or type(self)()
        change = self.eigenvalue_weight - done.eigenvalue_weight
        if change and singular_values is not None:
            scales = np.where(singular_values > 0, singular_values, 1) ** change
            matrix = scaled(matrix, scales, axis=1)
            contexts = None if contexts is None else scaled(contexts, scales, axis=1)
        if self.add_context != done.add_context and contexts is not None:
            added = contexts * matrix.any(axis=1, keepdims=True)  # An empty word stays empty.
            matrix = matrix + added if self.add_context else matrix - added
            subwords = None  # An unknown word has no context vector, so it would not compare.
        if self.normalize in ("column", "both"):
            squares = matrix.power(2) if is_sparse(matrix) else np.square(matrix)
            scales = inverse(np.sqrt(squares.sum(axis=0, dtype=np.float64)))
            matrix = scaled(matrix, scales, axis=1)
            subwords = subwords and subwords._replace(
                matrix=scaled(subwords.matrix, scales, axis=1)
            )
        if self.normalize in ("row", "both"):
            matrix = unit_length(matrix)
        return Processed(matrix, contexts, subwords)


def postprocess(
    vectors: WordMatrix, settings: Mapping[str, Any], drop_replicates: bool
) -> WordMatrix:
    options = vectors.provenance.get("options", {})
    done = Processing.within(options)
    settings = Processing.of(settings).given
    wanted = replace(done, **settings)
    replicates = None if drop_replicates else vectors.replicates
    if wanted == done:
        return vectors.adopt(replicates=replicates)
    if done.normalize != "none":
        raise OptionError(
            f"This model is normalised ({done.normalize}), which cannot be undone. "
            "Post-process the model that it was made from."
        )
    if wanted.eigenvalue_weight != done.eigenvalue_weight and vectors.singular_values is None:
        raise OptionError(
            "eigenvalue_weight needs singular values, which only stable, svd, hpca and tscca have."
        )
    if wanted.add_context != done.add_context:
        if vectors.contexts is None:
            raise OptionError(
                "add_context needs context vectors, which only stable, svd, sgns, cbow, "
                "glove and fasttext have."
            )
        if replicates:
            raise OptionError(
                "Replicates keep no context vectors, so add_context cannot change in them. Set it "
                "when training, or do without them by --drop-replicates."
            )
    parts = wanted.apply(
        vectors.matrix, vectors.contexts, vectors.singular_values, vectors.subwords, done
    )
    if vectors.subwords and not parts.subwords:
        notify(NO_SUBWORDS)
    changed = {name: value for name, value in wanted.record().items() if name in settings}
    return vectors.adopt(
        **parts._asdict(),
        replicates=replicates
        and replicates.map(lambda m, values: wanted.apply(m, None, values, done=done).matrix),
        provenance=vectors.provenance | {"options": options | changed},
    )


def unprocessed(vectors: WordMatrix) -> Matrix:
    """The word vectors without their contexts added, where that can be undone."""
    done = Processing.within(vectors.provenance.get("options", {}))
    if done.normalize != "none":
        return vectors.matrix
    return (
        replace(done, add_context=False)
        .apply(vectors.matrix, vectors.contexts, None, done=done)
        .matrix
    )
