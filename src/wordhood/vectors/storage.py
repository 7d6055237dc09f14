"""Saves `Vectors` as a model folder, and opens one."""

from dataclasses import asdict

from wordhood.core.folders import Folder, PathLike, write_folder
from wordhood.corpus.spelling import Spelling
from wordhood.vectors.omitted import OmittedWords
from wordhood.vectors.replicates import Replicates
from wordhood.vectors.vectors import Vectors


def save(vectors: Vectors, path: PathLike, overwrite: bool) -> None:
    about = {"provenance": vectors.provenance}
    parts = {
        "words": vectors.words,
        "matrix": vectors.matrix,
        "counts": vectors.counts,
        "contexts": vectors.contexts,
        "singular_values": vectors.singular_values,
        "spelling": asdict(vectors.spelling),
    }
    if omitted := vectors.omitted:
        parts |= {"omitted_hashes": omitted.hashes, "omitted_counts": omitted.counts}
    if replicates := vectors.replicates:
        about["replicates"] = {
            name: getattr(replicates, name) for name in ("vary", "unit", "units")
        }
        parts |= {
            "replicate_directions": replicates.directions,
            "replicate_lengths": replicates.lengths,
        }
    write_folder(path, "model", about, parts, overwrite)


def load(path: PathLike) -> Vectors:
    """Open a model folder. Its arrays are memory-mapped, and optional ones are read on demand."""
    folder = Folder(path, "model")

    def omitted() -> OmittedWords | None:
        hashes = folder.read("omitted_hashes")
        return None if hashes is None else OmittedWords(hashes, folder.read("omitted_counts"))

    def replicates() -> Replicates | None:
        if "replicates" not in folder.manifest:
            return None
        return Replicates(
            directions=folder.read("replicate_directions"),
            lengths=folder.read("replicate_lengths"),
            **folder.manifest["replicates"],
        )

    return Vectors(
        folder.read("words"),
        folder.read("matrix"),
        counts=folder.read("counts"),
        contexts=lambda: folder.read("contexts"),
        singular_values=folder.read("singular_values"),
        replicates=replicates,
        omitted=omitted,
        spelling=Spelling(**folder.read("spelling")),
        provenance=folder.manifest["provenance"],
    )
