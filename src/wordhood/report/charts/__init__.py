"""A module for each kind of result, with a function `figures`."""

from importlib import import_module
from importlib.util import find_spec

from wordhood.report.figure import Figure
from wordhood.results import Result


def figures(result: Result) -> list[Figure]:
    """The charts of a result. A kind with no module here has none."""
    module = f"{__name__}.{result.kind}"
    return import_module(module).figures(result) if find_spec(module) else []
