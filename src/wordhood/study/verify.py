"""`verify`: checks a stored folder against its manifest, and on request makes it again."""

from pathlib import Path
from typing import Annotated, Any

from wordhood.corpus.corpus import Texts
from wordhood.corpus.options import ReadOptions
from wordhood.errors import OptionError, StorageError, counted, listing
from wordhood.io.folders import read_manifest, stored_kind
from wordhood.io.outputs import MANIFEST, PathLike
from wordhood.keywords import public
from wordhood.results import Table
from wordhood.runtime.using import ThreadOptions
from wordhood.runtime.workers import Workers
from wordhood.study.files import (
    DIFFERS,
    INTACT,
    MISSING,
    NOT_RERUN,
    SAME,
    condition,
    describe,
    files_under,
    is_inside,
)


class Verification(Table):
    """A row for each file. `ok` says whether all is well."""

    summary = ""

    @property
    def failures(self) -> Table:
        def fails(row: Any) -> bool:
            return row.status != INTACT or row.get("rerun") == DIFFERS

        return Table.from_rows(filter(fails, self))

    @property
    def ok(self) -> bool:
        return not len(self.failures)

    def __bool__(self) -> bool:
        """Else `if verify(path)` would pass for any folder that has files."""
        return self.ok

    def to_text(self) -> str:
        """Only the rows that need reading."""
        notable = [r for r in self if r.status != INTACT or r.get("rerun") not in (None, SAME)]
        notable = [row for row in notable if row.get("rerun") != NOT_RERUN]
        return "\n".join(filter(None, [Table.from_rows(notable).to_text(), self.summary]))


@public
def verify(
    path: PathLike,
    *,
    rerun: bool = False,
    texts: Texts | None = None,
    reading: ReadOptions,
    workers: Annotated[Workers, ThreadOptions],
) -> Verification:
    """Check every file of a stored folder against its manifest. See the result's `ok`.

    Parameters
    ----------
    path
        A study, model, corpus or any other folder that wordhood wrote.
    rerun
        Also compute a study, model or corpus again, and compare the files.
    texts
        For `rerun`: the texts to start from, with the `metadata` and lists that they were read
        with. A study has its own corpus, so it needs none.

    Examples
    --------
    >>> wordhood.verify("model").ok
    True
    """
    folder = Path(path)
    if folder.is_file():
        raise StorageError(f"{path} is a file. Only folders that wordhood wrote have a manifest.")
    if not rerun and (texts is not None or reading.given):
        raise OptionError("The texts and their options are needed only with --rerun.")
    if texts is None:
        reading.refuse("is for reading the texts, so give --texts too.")
    kind = stored_kind(folder) or "folder"
    manifest = read_manifest(folder, kind)
    rows = {name: _check(folder, name, about) for name, about in _listed(folder, manifest).items()}
    if not manifest.get("finished", True):
        remedy = "Run wordhood study again to finish it."
        rows[MANIFEST] = {"file": MANIFEST, "status": "unfinished", "detail": remedy}
    notes = []
    if others := [name for name in files_under(folder) if name not in (MANIFEST, *rows)]:
        notes.append(f"Not part of the {kind}, and not checked: {listing(others)}.")
    is_whole = all(row["status"] == INTACT for row in rows.values())
    if rerun and is_whole:
        from wordhood.study.rerun import rerun_folder

        outcomes, said = rerun_folder(folder, manifest, texts, reading.given, **workers.keywords)
        notes += said
        for name, (outcome, detail) in outcomes.items():
            row = {"file": name, "status": INTACT if name in rows else MISSING}
            rows[name] = row | {"rerun": outcome, "detail": detail}
    elif rerun:
        notes.append("Nothing was rerun, since the files are not as they were written.")
    checked = Verification(Table.from_rows(rows.values()).to_dict(), notes=notes)
    checked.summary = _summary(checked, kind)
    return checked


def _listed(folder: Path, manifest: dict[str, Any]) -> dict[str, Any]:
    """Also the files of inner folders that only their own manifests list, as a sweep's cells."""
    listed = dict(manifest["files"])
    for name in files_under(folder):
        inner = name.removesuffix(f"/{MANIFEST}")
        if inner != name and name not in listed and (kind := stored_kind(folder / inner)):
            files = read_manifest(folder / inner, kind)["files"]
            listed |= {f"{inner}/{file}": about for file, about in files.items()}
            listed[name] = describe(folder / name)
    return listed


def _check(folder: Path, name: str, recorded: dict[str, Any]) -> dict[str, Any]:
    status, detail = condition(folder, name, recorded), None
    if not is_inside(folder, name):
        detail = "It leads out of the folder."
    elif status not in (INTACT, MISSING):
        size, expected = describe(folder / name)["bytes"], recorded["bytes"]
        sizes = f"It has {size:,} bytes instead of {expected:,}."
        detail = "It does not match its checksum." if size == expected else sizes
    return {"file": name, "status": status, "detail": detail}


def _summary(checked: Verification, kind: str) -> str:
    files = f"{counted(len(checked), 'file')} of the {kind}"
    if not checked.ok:
        return f"Failed: {len(checked.failures):,} of {files}."
    if "rerun" not in checked.columns:
        return f"All {files} match the manifest."
    same = checked["rerun"].count(SAME)
    redone = sum(outcome not in (None, NOT_RERUN) for outcome in checked["rerun"])
    return (
        f"All {files} match the manifest. Of {redone:,} recomputed, {same:,} have the same bytes."
    )
