"""The hidden folder in which a run keeps its checkpoints: where it lies, and when it is removed."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wordhood.errors import notify, writing
from wordhood.io.folders import checksum
from wordhood.io.outputs import PathLike, copy_permissions, remove_if_empty
from wordhood.runtime.checkpoints import RunState

_MOUNTS = Path("/proc/self/mounts")
_OWN_ENTRY = re.compile(r"([0-9a-f]{32})(\.[0-9a-f]+\.part)?|\.+wordhood-[0-9a-f]{24}(\.lock)?")
"""A checkpoint or a folder of them, its draft, or a cluster's folder and its lock."""


@contextmanager
def work_folder(chosen: PathLike | None, output: PathLike | None, run: RunState) -> Iterator[Path]:
    """Yield the folder, within `chosen` or else beside `output`. It is emptied after a success.

    The caller must have `claimed` the output. Runs without an output share one folder.
    """
    folder = _location(chosen, output)
    if output is not None and Path(output).is_dir():
        # Checkpoints and a cluster's files hold the texts, so they are as private as the output.
        with writing(folder):
            folder.mkdir(exist_ok=True)
        copy_permissions(Path(output), folder)

    def own_entries() -> list[Path]:
        return [path for path, name in _entries(folder) if output is not None or name in run.names]

    if any(name for _, name in _entries(folder)):
        notify(f"Resuming from the checkpoints in {folder}, as far as they are of the same work.")
    try:
        yield folder
    except BaseException:
        for path in own_entries():
            remove_if_empty(path)
        if own_entries():
            notify(f"The work so far is in {folder}. Run the same again to resume, or delete it.")
        raise
    else:
        for path in own_entries():
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    finally:
        remove_if_empty(folder)


def temporary_folder_is_memory() -> bool:
    """Whether temporary files take up memory, as those in /tmp do on many Linux systems."""
    with suppress(OSError):
        mounts = (line.split() for line in _MOUNTS.read_text(errors="replace").splitlines())
        kinds, folder = {place: kind for _, place, kind, *_ in mounts}, Path(tempfile.gettempdir())
        return (
            next(filter(None, map(kinds.get, map(str, [folder, *folder.parents]))), "") == "tmpfs"
        )
    return False


def _location(chosen: PathLike | None, output: PathLike | None) -> Path:
    target = Path("wordhood" if output is None else output).resolve()
    if chosen is None:
        return target.parent / f".{target.name}.work"
    with writing(chosen):
        Path(chosen).mkdir(parents=True, exist_ok=True)
    # Outputs in different folders may have one name.
    mark = "" if output is None else f".{checksum(bytes(target))[:8]}"
    return Path(chosen).resolve() / f".{target.name}{mark}.work"


def _entries(folder: Path) -> list[tuple[Path, str | None]]:
    """What wordhood put in the folder, each with the name of its checkpoint."""
    with suppress(OSError):
        return [
            (path, match[1])
            for path in folder.iterdir()
            if (match := _OWN_ENTRY.fullmatch(path.name))
        ]
    return []
