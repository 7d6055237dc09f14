"""Commands that describe a corpus or a model, and quote from a corpus."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import wordhood
from wordhood.cli.flags import EitherFlags, ReadFlags, Texts, given
from wordhood.cli.output import TEXT, Output
from wordhood.errors import NotVectorsError
from wordhood.io.folders import MANIFEST, stored_kind
from wordhood.vectors.options import LoadOptions


def info(
    paths: list[Path],
    /,
    *,
    by: str | None = None,
    reading: EitherFlags = None,
    output: Output = TEXT,
) -> None:
    """Describe a model, a vector file, a corpus or texts.

    Parameters
    ----------
    by
        Count a corpus's documents, tokens and words by this metadata column, or by "document".
    """
    settings = given(reading)
    if len(paths) == 1 and by is None and _may_be_vectors(paths[0], settings):
        try:
            output.show(wordhood.load(paths[0], **settings).info(), sideways=True)
            return
        except NotVectorsError:
            pass
    corpus = wordhood.Corpus.read(paths, **settings)
    table = corpus.info(by)
    if stored_kind(paths[0]):  # Otherwise reading has just reported them.
        table.notes += tuple(corpus.problems)
    output.show(table, sideways=by is None)


def _may_be_vectors(path: Path, settings: dict[str, Any]) -> bool:
    if path.is_dir():
        return stored_kind(path) == "study" or (
            (path / "words.json").exists()
            and (path / MANIFEST).exists()
            and stored_kind(path) != "corpus"
        )
    return path.exists() and settings.keys() <= set(LoadOptions.names())


def quote(
    corpus: Annotated[Path, Parameter(help="A prepared corpus, or texts.")],
    word: str,
    /,
    *,
    near: str | None = None,
    within: int = 10,
    k: Annotated[int, Parameter(name=["-k", "--k"], help="How many passages to show.")] = 10,
    show: list[str] | None = None,
    reading: ReadFlags = None,
    output: Output = TEXT,
) -> None:
    """Show passages that hold a word, in their original spelling, with their sources.

    Parameters
    ----------
    near
        Another word that must be close by, in the same sentence.
    within
        How close, in words.
    show
        A metadata column to show. May be repeated.
    """
    texts = wordhood.Corpus.read(corpus, **given(reading))
    output.show(texts.quote(word, near=near, within=within, k=k, show=show or ()))


def phrases(
    texts: Texts,
    /,
    *,
    min_count: int = 5,
    threshold: float = 100,
    reading: ReadFlags = None,
    output: Output = TEXT,
) -> None:
    """Propose phrases such as "new york", to review and then give to --phrases.

    Parameters
    ----------
    min_count
        Subtracted from each pair's count, which keeps rare pairs out.
    threshold
        The least score. Lower it for more phrases.
    """
    corpus = wordhood.Corpus.read(texts, **given(reading))
    output.show(corpus.find_phrases(min_count=min_count, threshold=threshold))
