"""Other people's test sets and lexicons, by name: from a local folder, or downloaded once."""

import csv
import hashlib
import os
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from wordhood.errors import OptionError, StorageError, notify

FOLDER_VARIABLE = "WORDHOOD_DATA"


class DataFile(NamedTuple):
    name: str
    task: str
    language: str
    path: str
    """Within the data folder."""
    url: str
    sha256: str
    credit: str
    licence: str
    reference: str
    """The key of its BibTeX entry."""


@cache
def datasets() -> dict[str, list[DataFile]]:
    found: dict[str, list[DataFile]] = {}
    listed = (files(__package__) / "datasets.tsv").read_text("utf-8").splitlines()
    for row in csv.DictReader(listed, delimiter="\t"):
        found.setdefault(row["name"], []).append(DataFile(**row))
    return found


def at_hand(name: str) -> bool:
    """Whether the set can be had without a download."""
    return all((_folder() / file.path).is_file() for file in datasets()[name])


def fetch(name: str) -> list[Path]:
    """The set's files, checked against their pinned checksums."""
    if name not in datasets():
        raise OptionError(f"There is no data set called {name!r}.")
    if os.environ.get(FOLDER_VARIABLE):
        return [_from_folder(file) for file in datasets()[name]]
    if not at_hand(name):
        first = datasets()[name][0]
        notify(f"Downloading {name} ({first.credit}; licence: {first.licence}) to {_folder()}.")
    return [_downloaded(file) for file in datasets()[name]]


def _folder() -> Path:
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen).expanduser()
    import pooch

    return pooch.os_cache("wordhood")


def _from_folder(file: DataFile) -> Path:
    path = _folder() / file.path
    if not path.is_file():
        raise StorageError(
            f"{FOLDER_VARIABLE} is set, but {path} is missing. Save {file.url} there, "
            f"or unset {FOLDER_VARIABLE} to let wordhood download {file.name}."
        )
    if hashlib.sha256(path.read_bytes()).hexdigest() != file.sha256:
        raise StorageError(
            f"{path} is not the published {file.name}: its checksum differs. Save {file.url} "
            "there again. To use a changed copy, give its path in place of the name."
        )
    return path


def _downloaded(file: DataFile) -> Path:
    import pooch

    path = _folder() / file.path
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(file.url, f"sha256:{file.sha256}", path.name, path.parent)
    except (OSError, ValueError) as error:
        wrong = isinstance(error, ValueError) and not isinstance(error, OSError)
        cause = "what came has the wrong checksum" if wrong else type(error).__name__
        raise StorageError(
            f"Cannot download {file.name} ({cause}). On a computer with a connection, save "
            f"{file.url} as {file.path} within a folder, and set {FOLDER_VARIABLE} to that folder. "
            "wordhood evaluate --list --table files lists every file."
        ) from error
    return path
