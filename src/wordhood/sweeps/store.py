"""A sweep's folder: its tables, and each finished cell's scores under a checksum of their key."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from wordhood.errors import StorageError, listing, notify, writing
from wordhood.io.folders import (
    Folder,
    check_output,
    checksum,
    manifest_bytes,
    read_manifest,
    stored_kind,
    write_folder,
)
from wordhood.io.outputs import MANIFEST, PathLike, new_files
from wordhood.results import Result
from wordhood.sweeps.scores import Scores

KIND = "sweep"
_CELL = "sweep cell"
_TABLES = ("scores", "overview", "worth", "worth-by-test", "comparisons", "cells")
_REMEDY = "Choose another name, or replace them with --overwrite (overwrite=True in Python)."

Key = list[Any]
"""Version, corpus, `Scorer.signature`, any GPU, then method, share, options and their files."""


class SweepStore:
    """A sweep's folder of scores and tables, if it has a path. Other files are never touched."""

    def __init__(self, path: PathLike | None, overwrite: bool) -> None:
        self._path, self._overwrite = None if path is None else Path(path).resolve(), overwrite
        if path is not None and stored_kind(path) != KIND:
            check_output(path, KIND, overwrite=False)

    def begin(self, keys: list[Key]) -> None:
        """Make the folder, or check that the sweep of these cells may replace its tables."""
        if self._path is None:
            return
        if stored_kind(self._path) != KIND:
            write_folder(self._path, KIND, {"tables": {}, "inputs": []}, {}, overwrite=False)
        self._check(self._path, keys)

    def read(self, key: Key) -> Scores | None:
        if self._path is None:
            return None
        try:
            folder = Folder(self._path / "cells" / _digest(key), _CELL)
            arrays = iter(np.array(folder.read("scores")))
        except StorageError:  # Missing or damaged, so it is worked out again.
            return None
        metrics = folder.manifest["metrics"]
        return {name: {label: next(arrays) for label in own} for name, own in metrics.items()}

    def write(self, key: Key, scores: Scores) -> None:
        if self._path is not None:
            about = {"metrics": {name: list(own) for name, own in scores.items()}, "cell": key}
            arrays = np.array([array for own in scores.values() for array in own.values()])
            place = self._path / "cells" / _digest(key)
            if place.exists() and self.read(key) is None:
                shutil.rmtree(place, ignore_errors=True)
            write_folder(place, _CELL, about, {"scores": arrays}, overwrite=True)

    def finish(self, keys: list[Key], result: Result) -> None:
        """Write the tables, and remove those that this sweep does not have."""
        if (folder := self._path) is None:
            return
        self._check(folder, keys)  # A table may have been edited while the sweep ran.
        tables = {"scores": result, **result.parts}
        files = {f"{name}.csv": table.to_csv().encode() for name, table in tables.items()}
        checksums = {name: checksum(data) for name, data in files.items()}
        about = {"tables": checksums, "inputs": sorted(_inputs(keys))}
        files[MANIFEST] = manifest_bytes(KIND, about, {})
        with new_files([folder / name for name in files], overwrite=True) as drafts:
            for draft, data in zip(drafts, files.values(), strict=True):
                draft.write_bytes(data)
            if "tables" not in read_manifest(folder, KIND) and not self._overwrite:
                _set_tables_aside(folder)
            for table in _tables(folder):
                if table.name not in files:
                    table.unlink()
        used = set(map(_digest, keys))
        for cell in folder.glob("cells/*") if self._overwrite else ():
            if cell.name not in used and stored_kind(cell) == _CELL:
                shutil.rmtree(cell, ignore_errors=True)

    def _check(self, folder: Path, keys: list[Key]) -> None:
        manifest, tables = read_manifest(folder, KIND), _tables(folder)
        if self._overwrite or not tables:
            return
        earlier = manifest["inputs"] if "inputs" in manifest else _inputs(_stored_keys(folder))
        if not _inputs(keys).issuperset(earlier):
            raise StorageError(
                f"{folder} holds the tables of another sweep, with a corpus, tests or cells that "
                f"this one lacks. {_REMEDY}"
            )
        written = manifest.get("tables")
        if written is not None and (
            edited := [t.name for t in tables if written.get(t.name) != checksum(t.read_bytes())]
        ):
            raise StorageError(
                f"{folder} holds tables that are not as the sweep wrote them: {listing(edited)}. "
                f"Rename them to keep them. Otherwise: {_REMEDY}"
            )


def _digest(value: Any) -> str:
    return checksum(json.dumps(value, sort_keys=True).encode())


def _inputs(keys: Iterable[Key]) -> set[str]:
    """Checksums of the corpus, tests, scoring options and cells. An extended sweep has them all."""
    found = set[str]()
    for key in keys:
        _, corpus, (tests, scoring, _), *_ = key
        found.update(map(_digest, [corpus, scoring, *tests, key[-4:]]))
    return found


def _stored_keys(folder: Path) -> Iterator[Key]:
    for cell in folder.glob("cells/*"):
        with suppress(StorageError):
            yield read_manifest(cell, _CELL)["cell"]


def _tables(folder: Path) -> list[Path]:
    return [path for name in _TABLES if (path := folder / f"{name}.csv").is_file()]


def _set_tables_aside(folder: Path) -> None:
    """Keep tables of which the manifest has no checksums, since the user may have edited them."""
    if tables := _tables(folder):
        aside = next(path for n in count(1) if not (path := folder / f"earlier-{n}").exists())
        with writing(aside):
            aside.mkdir()
            for table in tables:
                table.rename(aside / table.name)
        notify(f"Moved the earlier tables to {aside}, since they may have been edited.")
