"""Makes flags from the library's options dataclasses."""

from collections.abc import Mapping
from dataclasses import Field, field, fields, make_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Group, Parameter

from wordhood.corpus.options import ReadOptions
from wordhood.options import Options
from wordhood.runtime.using import DeviceOptions, ResourceOptions
from wordhood.vectors.options import LoadOptions

Threads = Annotated[
    int | None, Parameter(help="Threads to use; all cores by default. The result is the same.")
]
Overwrite = Annotated[bool, Parameter(help="Replace the output, if wordhood made it.")]
Destination = Annotated[Path, Parameter(name=["--output", "-o"], help="The folder to write.")]
Model = Annotated[Path, Parameter(help="A model folder, or a vector file of any format.")]
Models = Annotated[list[Path], Parameter(help="Model folders, or vector files of any format.")]
Texts = Annotated[
    list[Path], Parameter(help="A prepared corpus, or files, folders and archives of text.")
]
Quiet = Annotated[bool, Parameter(help="Show no progress.")]


def flags(group: str, classes: Mapping[str, type[Options]], *, changes: bool = False) -> Any:
    """A dataclass with a flag for each option of any of `classes`, which are named for the help.

    Every flag defaults to None, so that the library can tell which ones were given. `changes`
    says that the flags alter existing settings, so that they have no defaults.
    """
    owners: dict[str, dict[str, Field[Any]]] = {}
    for owner, options in classes.items():
        for spec in fields(options):
            owners.setdefault(spec.name, {})[owner] = spec
    made = []
    for name, specs in owners.items():
        spec = next(iter(specs.values()))
        text = spec.metadata["help"] + ("" if changes else _defaults(specs, len(classes)))
        kind: Any = spec.metadata["flag"] or spec.type
        opposite = [f"--no-{name.replace('_', '-')}"] * (
            spec.type is bool and (changes or any(s.default for s in specs.values()))
        )
        parameter = Parameter(
            name=[f"-{name}", f"--{name}"] if len(name) == 1 else None,
            help=text,
            show_default=False,
            negative=opposite or (),
            consume_multiple=False,
        )
        made.append((name, Annotated[kind | None, parameter], field(default=None)))
    made_class = make_dataclass(group.replace(" ", ""), made, frozen=True, kw_only=True)
    made_class.__module__ = __name__  # Otherwise cyclopts takes it for a standard type.
    return Parameter(name="*", group=Group(group, sort_key=group.startswith("Reading")))(made_class)


def given(*flag_sets: Any) -> dict[str, Any]:
    """The flags that the user gave, as keywords for the library."""
    pairs = (pair for flag_set in flag_sets if flag_set for pair in vars(flag_set).items())
    return {name: value for name, value in pairs if value is not None}


def _defaults(specs: Mapping[str, Field[Any]], owner_count: int) -> str:
    only = f" Only for {', '.join(specs)}." if len(specs) < owner_count else ""
    owners_of: dict[Any, list[str]] = {}
    for owner, spec in specs.items():
        owners_of.setdefault(spec.default, []).append(owner)
    if len(owners_of) > 1:
        usual = max(owners_of, key=lambda value: len(owners_of[value]))
        others = (
            f"{value} for {', '.join(owners)}"
            for value, owners in owners_of.items()
            if value != usual
        )
        return f"{only} Default: {usual}; {'; '.join(others)}."
    (value,) = owners_of
    return only + ("" if value is None or value is False or value == () else f" Default: {value}.")


if TYPE_CHECKING:
    ReadFlags = Any
    LoadFlags = Any
    EitherFlags = Any
    ResourceFlags = Any
    DeviceFlags = Any
else:
    ReadFlags = flags("Reading texts", {"": ReadOptions})
    LoadFlags = flags("Reading vector files", {"": LoadOptions})
    EitherFlags = flags("Reading", {"texts": ReadOptions, "vector files": LoadOptions})
    ResourceFlags = flags("Resources", {"": ResourceOptions})
    DeviceFlags = flags("Resources", {"": DeviceOptions})
