"""A sweep's folder: the scores of each finished cell, under a checksum of all they depend on."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from wordhood.errors import StorageError
from wordhood.io.folders import (
    Folder,
    PathLike,
    checksum,
    new_files,
    read_manifest,
    stored_kind,
    write_folder,
)
from wordhood.results import Result
from wordhood.sweeps.scores import Scores

KIND = "sweep"
_CELL = "sweep cell"


class Store:
    """Without a path, it keeps nothing."""

    def __init__(self, path: PathLike | None) -> None:
        self._path = None if path is None else Path(path).resolve()
        if path is not None and stored_kind(path) == KIND:
            read_manifest(Path(path), KIND)
        elif path is not None:
            write_folder(path, KIND, {}, {}, overwrite=False)

    def read(self, key: Any) -> Scores | None:
        if self._path is None:
            return None
        try:
            folder = Folder(self._place(key), _CELL)
            arrays = iter(np.array(folder.read("scores")))
        except StorageError:  # Missing or damaged, so it is worked out again.
            return None
        metrics = folder.manifest["metrics"]
        return {name: {label: next(arrays) for label in own} for name, own in metrics.items()}

    def write(self, key: Any, scores: Scores) -> None:
        if self._path is not None:
            about = {"metrics": {name: list(own) for name, own in scores.items()}, "cell": key}
            arrays = np.array([array for own in scores.values() for array in own.values()])
            place = self._place(key)
            if place.exists() and self.read(key) is None:
                shutil.rmtree(place, ignore_errors=True)
            write_folder(place, _CELL, about, {"scores": arrays}, overwrite=True)

    def write_tables(self, result: Result) -> None:
        if self._path is not None:
            tables = {"scores": result, **result.parts}
            paths = [self._path / f"{name}.csv" for name in tables]
            with new_files(paths, overwrite=True) as drafts:
                for draft, table in zip(drafts, tables.values(), strict=True):
                    draft.write_text(table.to_csv(), "utf-8")

    def _place(self, key: Any) -> Path:
        assert self._path is not None
        return self._path / "cells" / checksum(json.dumps(key, sort_keys=True).encode())
