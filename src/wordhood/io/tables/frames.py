"""Reads tables and columns in memory: data frames, datasets and dictionaries of columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, Protocol

from wordhood.errors import WordhoodError, listing


class Frame(Protocol):
    """A data frame."""

    @property
    def columns(self) -> Any: ...


def is_list(value: Any) -> bool:
    """Whether it is any collection or stream of items, which a string or a mapping is not."""
    return not isinstance(value, str | bytes | Mapping) and isinstance(value, Iterable)


def is_frame(value: Any) -> bool:
    """Whether it is a data frame, a result's table or a Hugging Face dataset."""
    return hasattr(type(value), "columns") or (
        hasattr(value, "with_format") and hasattr(value, "features")
    )


def series_values(source: Any) -> list[Any] | None:
    """The values of a pandas, Polars or Arrow column, with None for missing ones. Else None."""
    if is_frame(source) or not hasattr(source, "__len__"):
        return None
    if hasattr(source, "notna"):
        return source.astype(object).where(source.notna(), None).tolist()
    if hasattr(source, "to_pylist"):
        return source.to_pylist()
    return source.to_list() if hasattr(source, "null_count") else None


def table_rows(table: Any, error: type[WordhoodError]) -> Iterable[Mapping[Any, Any]]:
    """The rows of a dictionary of columns, or of what `is_frame`. A named index is a column."""
    if isinstance(table, Mapping):
        return _dictionary_rows(table, error)
    if isinstance(table, Sequence):  # A result's table.
        frame: Any = table
        return _dictionary_rows({name: frame[name] for name in frame.columns}, error)
    if not hasattr(type(table), "columns"):
        return table.with_format(None)
    if hasattr(table, "to_pylist"):  # Narwhals takes Arrow's tables, but not its batches.
        return table.to_pylist()

    import narwhals

    if narwhals.dependencies.is_pandas_like_dataframe(table):
        if any(table.index.names):
            table = table.reset_index(drop=table.index.name in table.columns)
        if repeated := list(table.columns[table.columns.duplicated()]):
            raise error(f"Two columns of the table are called {repeated[0]!r}. Rename one.")
        rows = table.astype(object).where(table.notna(), None).itertuples(index=False, name=None)
        names = list(table.columns)
        return (dict(zip(names, row, strict=True)) for row in rows)
    frame = narwhals.from_native(table, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, narwhals.DataFrame):
        raise error(
            f"A {type(table).__name__} is not a kind of table that can be read. Convert it to a "
            "dictionary of columns, or to a pandas or Polars frame."
        )
    return frame.iter_rows(named=True)


def _dictionary_rows(
    table: Mapping[Any, Any], error: type[WordhoodError]
) -> Iterator[dict[Any, Any]]:
    if hasattr(table, "with_format"):
        raise error(f"This dataset has the splits {listing(list(table))}. Give one of them.")
    columns = {}
    for name, values in table.items():
        if not is_list(values) or isinstance(values, Set):
            raise error(
                f"A dictionary must hold columns, but its {name!r} is a {type(values).__name__}. "
                'Give a list for each column, as in {"id": [...], "text": [...]}.'
            )
        columns[name] = series_values(values) or list(values)
    if len({len(column) for column in columns.values()}) > 1:
        lengths = [f"{name} has {len(column):,}" for name, column in columns.items()]
        raise error(f"The columns must have equally many values, but {listing(lengths)}.")
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
