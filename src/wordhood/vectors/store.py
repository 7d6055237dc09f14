"""Writes and reads a model folder."""

from typing import Any

from wordhood.corpus.spelling import Spelling
from wordhood.io.folders import Folder, write_folder
from wordhood.io.outputs import PathLike
from wordhood.vectors.parts.omitted import OmittedWords
from wordhood.vectors.parts.replicates import Replicates
from wordhood.vectors.parts.sources import Sources
from wordhood.vectors.parts.subwords import Subwords
from wordhood.vectors.space import Matrix, is_sparse
from wordhood.vectors.word_matrix import WordMatrix

_SPARSE_ARRAYS = ("data", "indices", "indptr")
_BUNDLES: dict[str, tuple[Any, tuple[str, ...], tuple[str, ...]]] = {
    # An optional part's type, the fields that go in the manifest, and those that are arrays.
    "replicates": (Replicates, Replicates.SETTINGS, Replicates.ARRAYS),
    "subwords": (Subwords, ("buckets", "shortest", "longest"), ("matrix", "used")),
    "sources": (Sources, Sources.SETTINGS, Sources.ARRAYS),
    "omitted": (OmittedWords, (), ("hashes", "counts")),
}


def write_model(vectors: WordMatrix, path: PathLike, overwrite: bool) -> None:
    about: dict[str, Any] = {"dim": int(vectors.dim), "provenance": vectors.provenance}
    parts = {
        "words": vectors.words,
        "counts": vectors.counts,
        "contexts": vectors.contexts,
        "prior": vectors.prior,
        "singular_values": vectors.singular_values,
        "spelling": vectors.spelling.record(),
    }
    if is_sparse(vectors.matrix):
        parts |= {f"matrix_{name}": getattr(vectors.matrix, name) for name in _SPARSE_ARRAYS}
    else:
        parts["matrix"] = vectors.matrix
    for name, (_, settings, arrays) in _BUNDLES.items():
        if bundle := getattr(vectors, name):
            about[name] = {field: getattr(bundle, field) for field in settings}
            parts |= {f"{name}_{field}": getattr(bundle, field) for field in arrays}
    if vectors.sources and not vectors.sources.stores_names:
        del parts["sources_names"]
    write_folder(path, "model", about, parts, overwrite)


def read_model(path: PathLike) -> WordMatrix:
    """The arrays are memory-mapped, and optional parts are read when first used."""
    folder = Folder(path, "model")

    def bundle(name: str) -> Any:
        kind, _, arrays = _BUNDLES[name]
        if name not in folder.manifest:
            return None
        return lambda: kind(
            **folder.manifest[name], **{field: folder.read(f"{name}_{field}") for field in arrays}
        )

    bundles = {name: bundle(name) for name in _BUNDLES}
    if "replicates" in folder.manifest and "sources" not in folder.manifest:
        bundles["sources"] = lambda: _sources_of_replicates(folder)
    words = folder.read("words")
    return WordMatrix(
        words,
        _matrix(folder, len(words)),
        counts=folder.read("counts"),
        contexts=lambda: folder.read("contexts"),
        prior=lambda: folder.read("prior"),
        singular_values=folder.read("singular_values"),
        spelling=Spelling.of(folder.read("spelling")),
        provenance=folder.manifest["provenance"],
        **bundles,
    )


def _sources_of_replicates(folder: Folder) -> Sources:
    """Release 0.1.0 kept the little that it knew of the sources with the replicates."""
    unit, names = folder.manifest["replicates"]["unit"], folder.read("replicates_names")
    return Sources(
        column=None if unit in ("documents", "blocks") else unit.removeprefix("values of "),
        are_blocks=unit == "blocks",
        main=folder.read("replicates_homes"),
        names=names,
        stores_names=names is not None,
    )


def _matrix(folder: Folder, height: int) -> Matrix:
    if (matrix := folder.read("matrix")) is not None:
        return matrix
    from scipy.sparse import csr_array

    arrays = tuple(folder.read(f"matrix_{name}") for name in _SPARSE_ARRAYS)
    return csr_array(arrays, (height, folder.manifest["dim"]))
