"""The steps from a source to a `Corpus`."""

from dataclasses import asdict
from typing import Any

import numpy as np

from wordhood.core.errors import CorpusError, OptionError, counted, listing, notify
from wordhood.core.folders import PathLike, stored_kind
from wordhood.core.progress import Progress, reporting
from wordhood.core.provenance import software
from wordhood.core.workers import Workers
from wordhood.corpus import sources
from wordhood.corpus.building import build
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.metadata import join_sheet
from wordhood.corpus.options import ReadOptions


def read(
    source: Any,
    *,
    kind: str | None = None,
    metadata: PathLike | None = None,
    threads: int | None = None,
    progress: bool | Progress = True,
    **settings: Any,
) -> Corpus:
    """See `Corpus.read`. `kind` is "paths", "texts" or "tokens", if the caller knows."""
    if unknown := [name for name in settings if name not in ReadOptions.names()]:
        raise OptionError(
            f"Reading has no option {unknown[0]}. It takes {', '.join(ReadOptions.names())}."
        )
    if isinstance(source, Corpus):
        return _already_read(source, metadata, settings)
    if kind is None:
        kind, source = sources.classify(source)
    if kind == "paths":
        source = list(source)
        if len(source) == 1 and stored_kind(source[0]):
            return _already_read(Corpus.load(source[0]), metadata, settings)
    options = ReadOptions(**(settings | {"tokenized": True} if kind == "tokens" else settings))

    inputs: list[dict[str, Any]] = []
    with reporting(progress) as report, Workers(threads, report) as workers:
        if kind == "paths":
            files = sources.find_files(source, ignore=[metadata] if metadata else [])
            documents = sources.file_documents(files, options, workers, inputs)
        elif kind == "texts":
            documents = sources.text_documents(source)
        else:
            documents = sources.token_documents(source)
        parts = build(documents, options, workers)
    _report_empty(parts)
    if metadata is not None:
        parts["metadata"] |= join_sheet(metadata, parts["names"])
    provenance = {
        "options": asdict(options),
        "inputs": inputs,
        "software": software("numpy", "numba", "regex"),
    }
    return Corpus(**parts, spelling=options.spelling, provenance=provenance)


def _already_read(corpus: Corpus, metadata: PathLike | None, settings: dict[str, Any]) -> Corpus:
    used = corpus.provenance["options"]
    changed = [name for name, value in settings.items() if value != used.get(name)]
    if refused := changed + ["metadata"] * (metadata is not None):
        raise OptionError(
            f"This corpus is already prepared, so {listing(refused)} cannot apply. "
            "Prepare it again from the texts."
        )
    return corpus


def _report_empty(parts: dict[str, Any]) -> None:
    empty = [parts["names"][i] for i in np.flatnonzero(np.diff(parts["document_starts"]) == 0)]
    if not parts["tokens"].size:
        where = f" in {listing(empty)}" if empty else ""
        raise CorpusError(f"There are no words{where}: the text is empty. Check the input.")
    if empty:
        notify(f"No words in {counted(len(empty), 'document')}: {listing(empty)}.")
