"""Turns what `on` names into tests: published sets, suites of them, and users' own files."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from wordhood.errors import FormatError, OptionError, counted, notify
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.tasks.analogy import Analogies
from wordhood.evaluation.tasks.preference import Preference
from wordhood.evaluation.tasks.registry import TASKS, guess_task
from wordhood.evaluation.tasks.sentences import SentenceSimilarity
from wordhood.evaluation.tasks.similarity import Similarity
from wordhood.evaluation.tasks.tagging import Tagging
from wordhood.evaluation.tasks.task import Downstream, Task, users_file
from wordhood.io import datasets
from wordhood.io.folders import checksum
from wordhood.io.inputs import Input, is_hidden, real_path
from wordhood.io.outputs import PathLike
from wordhood.io.tables import other_sheets
from wordhood.keywords import public
from wordhood.results import Result, Table
from wordhood.vectors.languages import guess_language
from wordhood.vectors.vectors import Vectors

_LANGUAGES = {"english": "en", "german": "de"}
_ABOUT_THE_SET = re.compile(r"readme|licen[cs]e|copying|metadata\.json", re.IGNORECASE)

BenchmarkSources = PathLike | Iterable[PathLike]
"""Names of benchmarks or suites, and files or folders. Commas may join several in one string."""


class PublishedSet(NamedTuple):
    dataset: str
    task: str
    language: str


class Benchmark(NamedTuple):
    name: str
    kind: str
    """A key of `TASKS`."""
    task: Task
    checksum: str
    """Of its files, and of those that the options name."""
    credit: str = ""
    licence: str = ""
    reference: str = ""

    @property
    def is_rated(self) -> bool:
        """Whether its scores are correlations with people's ratings. The others are shares."""
        return isinstance(self.task, Similarity | SentenceSimilarity | Preference)


def entries() -> dict[str, PublishedSet]:
    """The published benchmarks by name, in the order of their tasks."""
    found = {"conll2000-np": PublishedSet("conll2000", "noun-chunking", "en")}
    for name, (file, *_) in datasets.datasets().items():
        first, *further = file.language.split(",")
        if file.task in TASKS:
            found[name] = PublishedSet(name, file.task, first)
            found |= {f"{name}-{code}": PublishedSet(name, file.task, code) for code in further}
    order = list(TASKS)
    return dict(sorted(found.items(), key=lambda item: (order.index(item[1].task), item[0])))


def suites() -> dict[str, list[str]]:
    known = entries()
    downstream = [name for name in known if issubclass(TASKS[known[name].task], Downstream)]
    found = {
        suite: [name for name in known if known[name].language == code and name not in downstream]
        for suite, code in _LANGUAGES.items()
    }
    return found | {"extrinsic": [name for name in downstream if name != "conll2000-np"]}


def default_names(model: Vectors) -> list[str]:
    """The intrinsic suite of the model's language, or else the English one."""
    return suites()["german" if (guess_language(model) or "").lower() == "german" else "english"]


def is_at_hand(name: str) -> bool:
    return datasets.at_hand(entries()[name].dataset)


def open_benchmarks(on: BenchmarkSources, options: BenchmarkOptions) -> list[Benchmark]:
    """Read the tests that `on` names, and refuse options that none of them uses."""
    if options.task is not None and options.task not in TASKS:
        raise OptionError(f"There is no task {options.task!r}. Choose from {', '.join(TASKS)}.")
    sources = on if isinstance(on, Iterable) and not isinstance(on, str) else [on]
    named = (one for given in sources for one in _expand(given))
    wanted = list(dict.fromkeys(part for one in named for part in _separate(one, options)))
    if not wanted:
        raise OptionError("Name at least one benchmark.")
    paths = [one for one in wanted if isinstance(one, Path)]
    if not paths:
        _refuse(options, "your own test files", "task", "train_on", "tag_column")
    if not paths and options.prototypes is None:
        _refuse(options, "your own test files", "test_encoding")
    stems = [path.stem for path in paths] + [one for one in wanted if isinstance(one, str)]
    opened = [
        _published(one, options)
        if isinstance(one, str)
        else _own(one, one.stem if stems.count(one.stem) == 1 else str(one), options)
        for one in wanted
    ]
    tasks = [benchmark.task for benchmark in opened]
    own = [task for task, one in zip(tasks, wanted, strict=True) if isinstance(one, Path)]
    if not any(benchmark.is_rated for benchmark in opened):
        _refuse(options, "tests with ratings, such as similarity", "pearson", "learned_metric")
    if not any(isinstance(task, Analogies) for task in tasks):
        _refuse(options, "analogies", "candidates")
    if not any(isinstance(task, Preference) for task in tasks):
        _refuse(options, "selectional preference", "prototypes")
    if not any(isinstance(task, Tagging) for task in own):
        _refuse(options, "your own tagging files", "train_on", "tag_column")
    return opened


def _refuse(options: BenchmarkOptions, purpose: str, *names: str) -> None:
    for name in names:
        if getattr(options, name) != getattr(BenchmarkOptions, name):
            raise OptionError(
                f"{name} is for {purpose}, and none is among the tests. "
                "Leave it out, or add such a test with --on."
            )


@public
def benchmarks() -> Result:
    """List the published benchmarks that `evaluate` knows by name. Nothing is downloaded.

    Returns
    -------
    Result
        Each one's task, language, suite, credit and licence, and whether it is on this computer.
        The part `files` has the addresses, checksums and paths of their files.

    Examples
    --------
    >>> "simlex999" in wordhood.benchmarks()["benchmark"]
    True
    """
    suite_of = {name: suite for suite, names in suites().items() for name in names}
    rows, files = [], dict[str, Any]()
    for name, entry in entries().items():
        own = datasets.datasets()[entry.dataset]
        about = {"task": entry.task, "language": entry.language, "suite": suite_of.get(name)}
        credit = {"credit": own[0].credit, "licence": own[0].licence}
        rows.append({"benchmark": name, **about, "at_hand": is_at_hand(name), **credit})
        files |= {
            file.path: {"path": file.path, "url": file.url, "sha256": file.sha256} for file in own
        }
    note = "Each set is its makers' work. Cite it, and read its licence before you pass it on."
    parts = {"files": Table.from_rows(files.values())}
    return Result(Table.from_rows(rows, notes=[note]), kind="benchmarks", parts=parts)


def _expand(given: Any) -> list[str | Path]:
    if not isinstance(given, str | os.PathLike):
        raise OptionError(f"A benchmark is a name or a path, got {type(given).__name__}.")
    known: dict[str, Any] = {name: [name] for name in entries()} | suites()
    if isinstance(given, str) and given.lower() in known and not Path(given).is_file():
        return known[given.lower()]
    if os.path.exists(real_path(given)):  # noqa: PTH110 (Path raises on a long list of names.)
        return [Path(given)]
    if isinstance(given, str) and "," in given:
        parts = filter(None, map(str.strip, given.split(",")))
        return [one for part in parts for one in _expand(part)]
    close = get_close_matches(str(given).lower(), known, 3, 0.5)
    hint = f"Did you mean {' or '.join(close)}? " if close else ""
    raise OptionError(
        f"{given} is neither a benchmark nor a file. {hint}wordhood evaluate --list names them all."
    )


def _published(name: str, options: BenchmarkOptions) -> Benchmark:
    entry = entries()[name]
    paths = datasets.fetch(entry.dataset)
    files = [replace(Input.of(path), is_users=False) for path in paths]
    with ExitStack() as stack:
        if files[0].suffix == ".tar":  # It has a folder for each language.
            members = files[0].members(stack)
            files = [m for m in members if PurePosixPath(m.name).parent.name == entry.language]
        task = TASKS[entry.task].read(files, replace(options, test_encoding="utf-8"))
    source = datasets.datasets()[entry.dataset][0]
    credit = source.credit, source.licence, source.reference
    return Benchmark(name, entry.task, task, _checksum(paths, options), *credit)


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [
        one
        for one in sorted(path.rglob("*"))
        if one.is_file()
        and not _ABOUT_THE_SET.match(one.name)
        and not any(map(is_hidden, one.relative_to(path).parts))
    ]
    if not found:
        raise FormatError(f"There are no test files in {path}.")
    return found


def _separate(one: str | Path, options: BenchmarkOptions) -> Sequence[str | Path]:
    """Split a folder into its files, unless they make one test together."""
    if isinstance(one, str) or len(paths := _files_at(one)) == 1:
        return [one]
    guesses = (options.task or guess_task(users_file(path), options) for path in paths)
    kinds = set(filter(None, guesses))
    return [one] if len(kinds) < 2 and all(TASKS[kind].pools_files for kind in kinds) else paths


def _own(path: Path, name: str, options: BenchmarkOptions) -> Benchmark:
    paths = _files_at(path)
    files = list(map(users_file, paths))
    kind = options.task or guess_task(files[0], options)
    if kind is None:
        raise FormatError(
            f"Cannot tell what {files[0].place} tests. Say it with --task: {', '.join(TASKS)}."
            + other_sheets(files[0])
        )
    task = TASKS[kind].read(files, options)
    if options.task is None:
        notify(f"Read {path} as {kind}, with {counted(len(task), 'item')}. --task overrides that.")
    return Benchmark(name, kind, task, _checksum(paths, options))


def _checksum(paths: list[Path], options: BenchmarkOptions) -> str:
    others = [Path(path) for path in (options.prototypes, options.train_on) if path]
    return checksum(
        *(path.read_bytes() for path in map(real_path, paths + others) if path.is_file())
    )
