"""Makes flags from the library's options dataclasses."""

from collections.abc import Mapping
from dataclasses import Field, field, fields, make_dataclass
from typing import Annotated, Any

from cyclopts import Group, Parameter

from wordhood.core.options import Options

Threads = Annotated[
    int | None, Parameter(help="Threads to use; all cores by default. The result is the same.")
]
Overwrite = Annotated[bool, Parameter(help="Replace the output, if wordhood made it.")]
Quiet = Annotated[bool, Parameter(help="Show no progress.")]


def flags(group: str, classes: Mapping[str, type[Options]]) -> Any:
    """A dataclass with a flag for each option of any of `classes`, which are named for the help.

    Every flag defaults to None, so that the library can tell which ones were given.
    """
    owners: dict[str, dict[str, Field[Any]]] = {}
    for owner, options in classes.items():
        for spec in fields(options):
            owners.setdefault(spec.name, {})[owner] = spec
    made = []
    for name, specs in owners.items():
        spec = next(iter(specs.values()))
        text = spec.metadata["help"] + _defaults(specs, len(classes))
        kind: Any = spec.type
        parameter = Parameter(help=text, show_default=False, consume_multiple=False)
        made.append((name, Annotated[kind | None, parameter], field(default=None)))
    made_class = make_dataclass(group.replace(" ", ""), made, frozen=True, kw_only=True)
    made_class.__module__ = __name__  # Otherwise cyclopts takes it for a standard type.
    return Parameter(name="*", group=Group.create_ordered(group))(made_class)


def given(*flag_sets: Any) -> dict[str, Any]:
    """The flags that the user gave, as keywords for the library."""
    pairs = (pair for flag_set in flag_sets if flag_set for pair in vars(flag_set).items())
    return {name: value for name, value in pairs if value is not None}


def _defaults(specs: Mapping[str, Field[Any]], owner_count: int) -> str:
    owners_of: dict[Any, list[str]] = {}
    for owner, spec in specs.items():
        owners_of.setdefault(spec.default, []).append(owner)
    if len(owners_of) > 1:
        each = (f"{value} for {', '.join(owners)}" for value, owners in owners_of.items())
        return f" Default: {'; '.join(each)}."
    (value,) = owners_of
    only = f" Only for {', '.join(specs)}." if len(specs) < owner_count else ""
    return only + ("" if value is None or value is False or value == () else f" Default: {value}.")
