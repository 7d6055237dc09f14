"""The folder of a study while it is being written, one step at a time.

The manifest lists what each finished step wrote and what it was made from. It says `finished` only
while all steps agree with each other, and names the places that a step is about to write, so that
a run that was killed leaves nothing that could be taken for whole, or for the user's own.
"""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

from wordhood.errors import StorageError, listing, writing
from wordhood.io.folders import (
    MANIFEST,
    PathLike,
    check_output,
    claimed,
    damaged,
    manifest_bytes,
    new_files,
    read_manifest,
    stored_kind,
)
from wordhood.runtime.machine import machine
from wordhood.study.files import CHANGED, INTACT, condition, describe, files_under, is_inside

KIND = "study"


class StudyFolder:
    def __init__(self, path: PathLike, overwrite: bool) -> None:
        """Refuses a place that is not free or a study's. Writes nothing yet."""
        self.path = Path(path)
        self.overwrite = overwrite
        self._found = self._manifest()
        manifest = deepcopy(self._found)
        self.settings: dict[str, Any] | None = manifest.get("settings")
        """Those of the last run that finished."""
        self._files: dict[str, Any] = manifest["files"]
        self._steps: dict[str, Any] = manifest["steps"]
        self._pending: list[str] = manifest["pending"]
        check_inside(self.path, [*self._files, *self._pending])
        found = {name: condition(self.path, name, about) for name, about in self._files.items()}
        self._intact = {name for name, state in found.items() if state == INTACT}
        changed = [name for name, state in found.items() if state == CHANGED]
        if changed and not overwrite:
            raise StorageError(
                f"In {path}, {listing(changed)} changed since wordhood wrote it. Move your "
                "version out, or have it made again with --overwrite (overwrite=True in Python)."
            )

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep other runs out while the block writes."""
        with claimed(self.path.resolve()):
            if self._manifest() != self._found:
                raise StorageError(
                    f"Another run has just written to {self.path}. Try again, or choose another "
                    "output name."
                )
            yield

    def keys(self) -> dict[str, str]:
        """For each finished step, a checksum of all that it was made from."""
        return {name: step["key"] for name, step in self._steps.items()}

    def holds(self, step: str, key: str) -> bool:
        return self.keys().get(step) == key and self._intact >= set(self._steps[step]["files"])

    def check_free(self, places: Sequence[str]) -> None:
        """Refuse files or folders that hold anything of the user's."""
        check_inside(self.path, places)
        ours = {*self._files, *self._under(self._pending)}
        if foreign := [name for name in self._under(places) if name not in ours]:
            raise StorageError(
                f"{self.path} holds files that wordhood did not write, where it must write: "
                f"{listing(foreign)}. Move them out, or choose another output name."
            )

    @contextmanager
    def replacing(self, step: str, key: str, places: Sequence[str]) -> Iterator[None]:
        """Clear these files or folders for the block to write, then record them as the step's."""
        self.check_free(places)
        self.remove(step)
        self._pending = list(places)
        self._save()
        with writing(self.path):  # Only a desktop's litter is left in them.
            for place in places:
                if (self.path / place).is_dir():
                    shutil.rmtree(self.path / place)
        yield
        written = {name: describe(self.path / name) for name in self._under(places)}
        self._files |= written
        self._intact |= written.keys()
        self._steps[step] = {"key": key, "machine": machine(), "files": list(written)}
        self._pending = []
        self._save()

    def write(self, name: str, content: bytes) -> None:
        with new_files([self.path / name], overwrite=True) as (draft,):
            draft.write_bytes(content)

    def remove(self, step: str) -> None:
        """Also removes what an interrupted step left."""
        names = [name for name in self._steps.pop(step, {}).get("files", ()) if name in self._files]
        self._pending += names
        for name in names:
            del self._files[name]
        self._save()
        with writing(self.path):
            for name in list(self._under(self._pending)):
                (self.path / name).unlink(missing_ok=True)
        self._pending = []

    def finish(self, settings: Mapping[str, Any]) -> None:
        self.settings = dict(settings)
        self._save(finished=True)

    def _manifest(self) -> dict[str, Any]:
        if stored_kind(self.path) == KIND:
            return read_manifest(self.path, KIND)
        check_output(self.path, KIND, self.overwrite)
        return {"files": {}, "steps": {}, "pending": []}

    def _save(self, finished: bool = False) -> None:
        steps, files = dict(sorted(self._steps.items())), dict(sorted(self._files.items()))
        state: dict[str, Any] = {"finished": finished, "settings": self.settings}
        state |= {"steps": steps, "pending": self._pending}
        self.write(MANIFEST, manifest_bytes(KIND, state, files))

    def _under(self, places: Iterable[str]) -> Iterator[str]:
        return (name for place in places for name in files_under(self.path, place, hidden=True))


def check_inside(study: Path, names: Iterable[str]) -> None:
    for name in names:
        if not is_inside(study, name):
            raise damaged(study, KIND, f"{name} leads out of the folder")
