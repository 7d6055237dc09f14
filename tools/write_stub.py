"""Writes `wordhood/__init__.pyi` from the running package: `python tools/write_stub.py`.

Editors and type checkers do not run code, so they cannot see the keywords that `public` spreads.
"""

import inspect
import re
import subprocess
import sys
import textwrap
import typing
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import wordhood

STUB = Path(wordhood.__file__).with_suffix(".pyi")
HEADER = "# Written by tools/write_stub.py from the options classes and docstrings. Do not edit."


class Source(str):
    """Code, which a signature prints as it is."""

    __repr__ = str.__str__


def annotation(kind, imports):
    def shortened(match):
        imports.add(f"from {match[1].replace('pathlib._local', 'pathlib')} import {match[2]}")
        return match[2]

    text = f"{kind.__module__}.{kind.__qualname__}" if isinstance(kind, type) else repr(kind)
    text = text.replace("builtins.", "").replace("NoneType", "None")
    return Source(re.sub(r"(?<![\w'])((?:\w+\.)*\w+)\.(\w+)", shortened, text))


def function_stub(name, function, imports):
    signature, hints = inspect.signature(function), typing.get_type_hints(function)
    if inspect.isgeneratorfunction(inspect.unwrap(function)):
        hints["return"] = AbstractContextManager[typing.get_args(hints["return"])[0]]
    parameters = []
    for own in signature.parameters.values():
        kind = hints[own.name]
        if kind == tuple[str, ...]:  # As stored; see `checked`.
            kind = str | Sequence[str]
        parameters.append(own.replace(annotation=annotation(kind, imports)))
    returned = annotation(hints["return"], imports)
    signature = signature.replace(parameters=parameters, return_annotation=returned)
    docstring = inspect.getdoc(function).replace("\\", "\\\\")
    return f"def {name}{signature}:\n" + textwrap.indent(f'"""{docstring}\n"""', "    ")


def stub():
    imports, functions = set(), []
    for name in sorted(set(wordhood.__all__) - {"__version__"}):
        value = getattr(wordhood, name)
        if isinstance(value, type):
            imports.add(f"from {value.__module__} import {name}")
        else:
            functions.append(function_stub(name, value, imports))
    head = [HEADER, *sorted(imports), f"__all__ = {wordhood.__all__}", "__version__: str"]
    text = "\n".join([*head, *functions])
    for step in (["check", "--fix-only", "--unsafe-fixes"], ["format"]):
        command = [sys.executable, "-m", "ruff", *step, "--quiet", "--stdin-filename", STUB]
        text = subprocess.check_output(command, input=text, encoding="utf-8")
    return text


if __name__ == "__main__":
    STUB.write_text(stub(), "utf-8", newline="\n")
