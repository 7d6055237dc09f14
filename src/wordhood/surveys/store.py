"""A survey's folder: the key, what goes out to raters, and a place for what comes back."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from wordhood.errors import StorageError, listing, reading
from wordhood.io.folders import (
    DESKTOP_LITTER,
    Folder,
    check_output,
    checksum,
    stored_kind,
    write_folder,
)
from wordhood.io.outputs import MANIFEST, PathLike, new_folder
from wordhood.results import Table
from wordhood.surveys.design import COMPARATIVE, INTRUDER, LETTERS, Form, Survey
from wordhood.surveys.options import SurveyOptions
from wordhood.surveys.questionnaire import page
from wordhood.version import software

KIND = "survey"
FOR_RATERS = "for-raters"
ANSWERS = "answers"

_TASKS = {
    INTRUDER: "Which word does not belong? Answer with its letter. Guess if unsure.",
    COMPARATIVE: "Which is closest in meaning to the word? Answer with its letter or ? if unsure.",
}


def check_survey_output(path: PathLike, overwrite: bool) -> None:
    """Raters' work cannot be made again, so a folder that may hold any is never replaced."""
    if stored_kind(path) != KIND or not overwrite:
        return check_output(path, KIND, overwrite)
    folder, manifest = Path(path), Folder(path, KIND).manifest
    ours = {MANIFEST, *manifest["files"]}
    with reading(path, StorageError):
        others = [
            name
            for file in sorted(folder.rglob("*"))
            if (file.is_symlink() or file.is_file()) and file.name not in DESKTOP_LITTER
            if (name := file.relative_to(folder).as_posix()) not in ours
            if file.is_symlink() or manifest["handouts"].get(name) != checksum(file.read_bytes())
        ]
    if others:
        raise StorageError(
            f"{path} holds answers, or other files that wordhood did not write like that: "
            f"{listing(others)}. Answers are useless without their key, so choose another name."
        )


def save_survey(
    survey: Survey,
    options: SurveyOptions,
    inputs: Mapping[str, object],
    path: PathLike,
    overwrite: bool,
) -> None:
    """`inputs` is what was read from each option's file. The manifest gets its checksums."""
    handouts = {"key.csv": _for_spreadsheets(survey.key())}
    handouts["queries.csv"] = _for_spreadsheets(survey.inventory())
    for form in survey.forms():
        handouts[f"{FOR_RATERS}/{form.name}.html"] = page(form).encode()
        handouts[f"{FOR_RATERS}/{form.name}.csv"] = _for_spreadsheets(_sheet(form))
    about: dict[str, object] = {
        "options": options.record(),
        "software": software("numpy"),
        "handouts": {name: checksum(data) for name, data in handouts.items()},
    }
    if inputs:
        about["checksums"] = {name: checksum(repr(own).encode()) for name, own in inputs.items()}
    with new_folder(path) as draft:
        write_folder(draft, KIND, about, {"key": asdict(survey)}, overwrite=False)
        (draft / FOR_RATERS).mkdir()
        (draft / ANSWERS).mkdir()
        for name, data in handouts.items():
            (draft / name).write_bytes(data)
        check_survey_output(path, overwrite)


def open_survey(path: PathLike) -> Survey:
    return Survey.of(Folder(path, KIND).read("key"))


def _sheet(form: Form) -> Table:
    width = max(len(card.options) for card in form.cards)
    return Table.from_rows(
        {"question": card.name, "task": _TASKS[card.study], "word": card.word}
        | dict(zip(LETTERS[:width], card.options + [""] * width, strict=False))
        | {"answer": ""}
        for card in form.cards
    )


def _for_spreadsheets(table: Table) -> bytes:
    """CSV with a byte-order mark, without which Excel garbles accents."""
    return table.to_csv().encode("utf-8-sig")
