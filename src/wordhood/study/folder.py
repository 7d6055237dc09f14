"""The folder of a study while it is being written, one step at a time.

The manifest lists what each finished step wrote and what it was made from. It says `finished` only
while all steps agree with each other, and names the places that a step is about to write, so that
a run that was killed leaves nothing that could be taken for whole, or for the user's own.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from wordhood.errors import StorageError, listing, writing
from wordhood.io.folders import check_output, damaged, manifest_bytes, read_manifest, stored_kind
from wordhood.io.outputs import MANIFEST, PathLike, claimed, new_files, new_folder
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
        self._written: list[str] = []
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
        ours = {*self._files, *self._pending_files()}
        if foreign := [name for name in self._under(places) if name not in ours]:
            raise StorageError(
                f"{self.path} holds files that wordhood did not write, where it must write: "
                f"{listing(foreign)}. Move them out, or choose another output name."
            )

    @contextmanager
    def replacing(self, step: str, key: str, places: Sequence[str]) -> Iterator[None]:
        """Let the block write these files or folders over the step's old ones, and record them.

        If it fails before it has changed any, the study stays as it was.
        """
        self.check_free(places)
        self._remove_pending()
        manifest = (self.path / MANIFEST).read_bytes()
        old = self._forget(step)
        self._pending, self._written = [*places, *old], []
        self._save()
        try:
            yield
        except StorageError:
            if not self._written:
                with suppress(StorageError):
                    self._put(MANIFEST, manifest)
            raise
        written = {name: describe(self.path / name) for name in self._under(self._written)}
        self._files |= written
        self._intact |= written.keys()
        self._steps[step] = {"key": key, "machine": machine(), "files": list(written)}
        self._pending = [name for name in self._pending_files() if name not in written]
        self._save()
        self._remove_pending()

    def store(self, name: str, save: Callable[[Path], None]) -> None:
        """Have `save` write a stored folder, which then takes the place of the one of that name."""
        with new_folder(self.path / name) as draft:
            save(draft)
        self._written.append(name)

    def write(self, name: str, content: bytes) -> None:
        self._put(name, content)
        self._written.append(name)

    def remove(self, step: str) -> None:
        self._pending += self._forget(step)
        self._save()
        self._remove_pending()

    def finish(self, settings: Mapping[str, Any]) -> None:
        self.settings = dict(settings)
        self._save(finished=True)

    def _put(self, name: str, content: bytes) -> None:
        with new_files([self.path / name], overwrite=True) as (draft,):
            draft.write_bytes(content)

    def _forget(self, step: str) -> list[str]:
        """Take the step out of the manifest, and return the names of its files."""
        names = self._steps.pop(step, {}).get("files", ())
        return [name for name in names if self._files.pop(name, None)]

    def _remove_pending(self) -> None:
        """Delete what belongs to no step any more, or what an interrupted one left."""
        with writing(self.path):
            for name in list(self._pending_files()):
                (self.path / name).unlink(missing_ok=True)
        if self._pending or not (self.path / MANIFEST).exists():
            self._pending = []
            self._save()

    def _pending_files(self) -> Iterator[str]:
        """Of a pending folder, only the files that its manifest lists. Others are the user's."""
        for place in self._pending:
            path, found = self.path / place, set(self._under([place]))
            listed = [place]
            if kind := stored_kind(path):
                names = [*read_manifest(path, kind)["files"], MANIFEST]
                listed = [f"{place}/{name}" for name in names]
            yield from (name for name in listed if name in found)

    def _manifest(self) -> dict[str, Any]:
        if stored_kind(self.path) == KIND:
            return read_manifest(self.path, KIND)
        check_output(self.path, KIND, self.overwrite)
        return {"files": {}, "steps": {}, "pending": []}

    def _save(self, finished: bool = False) -> None:
        steps, files = dict(sorted(self._steps.items())), dict(sorted(self._files.items()))
        state: dict[str, Any] = {"finished": finished, "settings": self.settings}
        state |= {"steps": steps, "pending": self._pending}
        self._put(MANIFEST, manifest_bytes(KIND, state, files))

    def _under(self, places: Iterable[str]) -> Iterator[str]:
        return (name for place in places for name in files_under(self.path, place, hidden=True))


def check_inside(study: Path, names: Iterable[str]) -> None:
    for name in names:
        if not is_inside(study, name):
            raise damaged(study, KIND, f"{name} leads out of the folder")
