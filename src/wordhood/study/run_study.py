"""`run_study`: from texts to a report, in one call."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wordhood.corpus.corpus import Corpus
from wordhood.errors import FormatError, OptionError, StorageError, reading
from wordhood.io.datasets import datasets
from wordhood.io.folders import PathLike
from wordhood.runtime.progress import Progress, reporting
from wordhood.runtime.resources import current, takes_resources
from wordhood.runtime.workers import Workers
from wordhood.study.duration import announcement
from wordhood.study.files import describe
from wordhood.study.folder import StudyFolder
from wordhood.study.options import sort_request
from wordhood.study.settings import USUAL_LEXICON, settle
from wordhood.study.steps import COSTLY, Run, step_keys
from wordhood.study.study import Study


@takes_resources
def run_study(
    texts: Any,
    path: PathLike,
    *,
    words: str | Sequence[str] = (),
    overwrite: bool = False,
    threads: int | None = None,
    progress: bool | Progress = True,
    **settings: Any,
) -> Study:
    """Prepare, train, analyse and report into the folder `path`, reusing the steps done there.

    `texts` is anything that `Corpus.read` takes. `settings` are those of `StudyOptions`, of the
    training method and of `Corpus.read`. Replacing a corpus or model needs `overwrite`.
    """
    if current().gpu:
        raise OptionError("A study runs on the CPU, so that others can verify it. Give no device.")
    request, folder = sort_request(words or (), settings), StudyFolder(path, overwrite)
    with reporting(progress) as report, Workers(threads) as workers:
        # Only reading the texts again can tell that they are still the same.
        corpus = Corpus.read(texts, threads=threads, progress=report, **request.reading)
        settled = settle(request, corpus)
        lexicon = _own_lexicon(settled["change"])
        settled = _keeping_absent_data(settled, folder, corpus)
        run = Run(folder, corpus, settled, threads, report, lexicon)
        _check_replacing(run)
        message = announcement(corpus, settled, run.due, workers.threads)
        if progress is True:
            print(message, file=sys.stderr)
        else:
            report(message, None)
        with folder.held():
            steps = run.all()
            folder.finish(settled)
            return Study(path, steps)


def _keeping_absent_data(
    settings: dict[str, Any], folder: StudyFolder, corpus: Corpus
) -> dict[str, Any]:
    """Finished scores and emotion outlive the data sets behind them, as on another computer."""
    earlier, fuller = folder.settings, {}
    if earlier is None:
        return settings
    benchmarks, change = settings["benchmarks"], settings["change"]
    if benchmarks is not None and set(benchmarks) < set(earlier["benchmarks"] or ()):
        fuller["evaluation"] = {"benchmarks": earlier["benchmarks"]}
    if change and change["lexicon"] is None:
        fuller["change"] = {"change": change | {"lexicon": USUAL_LEXICON}}
    for step, kept in fuller.items():
        if folder.holds(step, step_keys(corpus, settings | kept)[step]):
            settings = settings | kept
    return settings


def _own_lexicon(change: dict[str, Any] | None) -> Path | None:
    """The settings name a file by its copy in the study, never by its place on this computer."""
    if change is None or change["lexicon"] in (None, *datasets()):
        return None
    path = Path(change["lexicon"])
    with reading(path, FormatError):
        change["lexicon"] = {"file": f"inputs/{path.name}", **describe(path)}
    return path


def _check_replacing(run: Run) -> None:
    made = run.folder.keys()
    for step in COSTLY:
        if step in made and made[step] != run.keys.get(step) and not run.folder.overwrite:
            raise StorageError(
                f"The {step} in {run.folder.path} was made from other texts or settings, or by "
                "another version. Choose another output name, or replace it with --overwrite "
                "(overwrite=True in Python)."
            )
