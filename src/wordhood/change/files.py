"""Opens a user's file, or a public data set of that name."""

from pathlib import Path

from wordhood.core.datasets import datasets, fetch
from wordhood.core.folders import PathLike
from wordhood.core.inputs import Input


def open_named(source: PathLike, task: str) -> list[Input]:
    known = datasets().get(str(source))
    if known and known[0].task == task and not Path(source).is_file():
        return [Input.of(path) for path in fetch(str(source))]
    return [Input.of(source)]
