"""The steps from a source to a `Corpus`."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from wordhood.corpus import checks, rewrite, sources
from wordhood.corpus.documents import Document, Reading
from wordhood.corpus.files import Found
from wordhood.corpus.formats.annotated import check_tags
from wordhood.corpus.formats.records import ID_COLUMNS
from wordhood.corpus.metadata.columns import overlaid, tidy
from wordhood.corpus.metadata.join import join_sheet
from wordhood.corpus.options import SIDE_FLAG, ReadOptions
from wordhood.corpus.spelling import Spelling, make_spelling
from wordhood.corpus.tokenize import custom
from wordhood.corpus.tokenize.build import build
from wordhood.corpus.tokens import TokenizedTexts
from wordhood.errors import CorpusError, OptionError, listing, notify, reading
from wordhood.io.folders import stored_kind
from wordhood.io.inputs import Input
from wordhood.io.tables import Line, read_sheet
from wordhood.runtime.workers import Workers
from wordhood.version import software


def read(source: Any, kind: str | None, options: ReadOptions, workers: Workers) -> TokenizedTexts:
    """See `Corpus.read`. `kind` is one of those of `sources.classify`, if the caller knows it."""
    if kind is None and not isinstance(source, TokenizedTexts):
        kind, source = sources.classify(source)
    if kind == "paths":
        source = list(source)
        if len(source) == 1 and stored_kind(source[0]):
            source = TokenizedTexts.load(source[0])
    if isinstance(source, TokenizedTexts):
        corpus = _unchanged(source, options)
    else:
        options = replace(options, tokenized=True) if kind == "tokens" else options
        with ExitStack() as stack:
            corpus = _prepare(str(kind), source, options, workers, stack)
    return corpus


def read_like(spelling: Spelling, kind: str, source: Any, **settings: Any) -> TokenizedTexts:
    """Split more texts or files as a model's were. Texts without words are allowed."""
    if spelling.own_tokenizer:
        raise OptionError(
            "This model's corpus was split by a tokenizer of your own. Prepare these texts as a "
            "corpus with the same one, and embed that."
        )
    if kind == "memory":
        kind, source = sources.classify([source] if isinstance(source, str) else source)
        kind = "texts" if kind == "paths" else kind
    with Workers() as workers, ExitStack() as stack:
        found = Found(source, None, stack) if kind == "paths" else None
        documents = _documents(kind, source, found, Reading(ReadOptions.of(settings)), workers)
        corpus = build(documents, spelling, workers).corpus
    if not len(corpus):
        raise CorpusError("There are no texts.")
    return rewrite.apply_lists(corpus)[0] if spelling.phrases or spelling.stop_words else corpus


def _unchanged(corpus: TokenizedTexts, options: ReadOptions) -> TokenizedTexts:
    asked, used = options.record(), corpus.provenance["options"]
    if changed := [
        name for name in options.given if name != "where" and asked.get(name) != used.get(name)
    ]:
        raise OptionError(
            f"This corpus is already prepared, so {listing(changed)} cannot apply. "
            "Prepare it again from the texts."
        )
    return corpus


def _prepare(
    kind: str, source: Any, options: ReadOptions, workers: Workers, stack: ExitStack
) -> TokenizedTexts:
    shared, spelling = Reading(options), make_spelling(options)
    sheet_path = options.metadata if isinstance(options.metadata, str | os.PathLike) else None
    found = Found(source, sheet_path, stack) if kind == "paths" else None
    sheet = _sheet(options, found.sheet if found else sheet_path and Input.of(sheet_path))
    inputs = workers.start(
        lambda: [_describe(file, workers) for file in found.on_disk] if found else []
    )
    documents = _documents(kind, source, found, shared, workers)
    if options.tokenizer is not None:
        tokenizer: Any = custom.resolve(options.tokenizer)
        # A name can always be sent to a cluster, which a function cannot.
        later = workers.resources.cluster is not None
        tokenizer = options.tokenizer if later else tokenizer
        documents = (custom.tokenised(each, tokenizer, later=later) for each in documents)
    corpus, broken_words, split_here = build(documents, spelling, workers)
    if spelling.phrases or spelling.stop_words:
        corpus, shared.dropped["stop words"] = rewrite.apply_lists(corpus)
    check_tags(shared)
    dropped = {what: count for what, count in shared.dropped.items() if count}
    for what, count in dropped.items():
        notify(f"Left out {count:,} {what}.")
    if not corpus.tokens.size:
        where = f" in {listing(corpus.names)}" if corpus.names else ""
        raise CorpusError(
            f"There are no words{where}. Check the input{' and options' * bool(dropped)}."
        )
    checks.check_lists(corpus, shared.dropped["stop words"], split_here)
    checks.check_words(corpus, broken_words, split_here)

    problems: list[str] = []
    metadata = tidy(corpus.metadata, corpus.names.__getitem__, options.date_style, problems)
    if sheet:
        joined = join_sheet(*sheet, corpus.names, shared.files, options.date_style, problems)
        metadata = overlaid(metadata, joined)
    # Token lists are sentences, which often repeat.
    problems += checks.document_problems(corpus) if kind != "tokens" else []
    if problems:
        notify("\n  ".join(["Please check the documents and their metadata:", *problems]))
    provenance = {
        "options": options.record(),
        "inputs": inputs.result(),
        "dropped": dropped,
        "software": software("numpy", "numba", "regex"),
    }
    return replace(corpus, metadata=metadata, problems=problems, provenance=provenance)


def _documents(
    kind: str, source: Any, found: Found | None, shared: Reading, workers: Workers
) -> Iterable[Document]:
    if found:
        return sources.file_documents(found.files, shared, workers)
    if shared.options.lemma or shared.options.pos:
        raise OptionError("lemma and pos need CoNLL-U or TEI files.")
    if kind == "frame":
        return sources.frame_documents(source, shared)
    return sources.text_documents(source) if kind == "texts" else sources.token_documents(source)


def _sheet(options: ReadOptions, file: Any) -> tuple[list[str], list[Line], str] | None:
    """The metadata's header, rows and name. It is read first, so that a mistake shows at once."""
    if file:
        header, rows = read_sheet(
            replace(file, encoding_flag=SIDE_FLAG), options.side_encoding, _names_files
        )
        return header, list(rows), file.place
    if hasattr(options.metadata, "itertuples"):
        header, rows = sources.frame_rows(options.metadata)
        return header, list(rows), "the metadata"
    if options.metadata is not None:
        raise OptionError(
            f"metadata must be a file or a DataFrame, got {type(options.metadata).__name__}."
        )
    return None


def _names_files(names: list[str]) -> bool:
    return sum(map(bool, names)) > 1 and any(name in ID_COLUMNS for name in names)


def _describe(file: Input, workers: Workers) -> dict[str, Any]:
    with reading(file.place, CorpusError), file.raw() as raw:
        digest = hashlib.sha256()
        while piece := raw.read(1 << 22):
            workers.check()
            digest.update(piece)
        return {"file": file.name, "bytes": raw.tell(), "sha256": digest.hexdigest()}
