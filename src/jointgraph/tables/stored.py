"""Tables of typed values (a data frame, Parquet, JSON) as the cells that a CSV file would hold."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal
from io import BytesIO
from math import inf
from numbers import Real
from typing import Any

import numpy as np

from jointgraph.errors import InputError
from jointgraph.tables.table import (
    SizeCheck,
    StoredNumber,
    Table,
    check_cells,
    check_size,
    name_key,
    shorten,
    tidy,
)

Column = tuple[str, list[Any]]

_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff]*")
_HALF_EMOJI = re.compile("[\ud800-\udfff]")  # JSON can hold one, and UTF-8 cannot
_PICTURE = re.compile(
    rb"(?s)(?P<png>\x89PNG)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF....WEBP)"
    rb"|(?P<tiff>II\*\0|MM\0\*)|(?P<bmp>BM....\0{4})|(?P<avif>....ftypavif)"
)


def as_frame(rows: Any, vectors: Iterable[str] = ()) -> Any:
    """Return a data frame of one, of a list of dicts, or of a dict of columns or of a row's cells.

    A list of numbers is one cell, and no column, under the names of `vectors`.
    """
    import pandas as pd
    from pandas.api.types import is_list_like

    if isinstance(rows, pd.DataFrame):
        return rows
    if isinstance(rows, Mapping | pd.Series):
        rows = dict(rows)
        if not all(map(is_list_like, rows.values())) or any(
            isinstance(cell, Real) and cell == cell
            for name in vectors
            for cell in rows.get(name, ())
        ):
            return pd.DataFrame([rows])
        if len({*map(len, rows.values())}) > 1:
            raise InputError("The dict's columns differ in length. Give each a cell for every row.")
        return pd.DataFrame(rows)
    if isinstance(rows, list | tuple) and all(isinstance(row, Mapping) for row in rows):
        return pd.DataFrame([*map(dict, rows)])
    raise InputError(
        f"A table is a pandas data frame, a path, a dict or a list of dicts, not "
        f"{type(rows).__name__}. For arrays there is JointGraphClassifier."
    )


def table_from_frame(
    frame: Any, source: str = "The data frame", check: SizeCheck = check_size
) -> Table:
    """Read a pandas data frame. Its index is not a column; messages count its rows from 0."""
    check(source, rows=len(frame), columns=len(frame.columns))
    columns = (
        (str(name), [None if gap else v for v, gap in zip(cells.array, cells.isna(), strict=True)])
        for name, cells in frame.items()
    )
    return _table(source, columns, range(len(frame)), "row", check)


def read_parquet(content: bytes, source: str, check: SizeCheck = check_size) -> Table:
    return next(parquet_parts(BytesIO(content), source, check))


def parquet_parts(
    file: Any,
    source: str,
    check: SizeCheck = check_size,
    most_rows: float = inf,
    most_bytes: float = inf,
    most_cells: float = inf,
) -> Iterator[Table]:
    import pyarrow.parquet

    def values(name: str, column: Any) -> Column:
        if pyarrow.types.is_float32(column.type):  # so that 0.1 is not 0.10000000149
            column = column.cast(pyarrow.string()).cast(pyarrow.float64())
        try:
            return name, column.to_pylist()
        except (OverflowError, ValueError) as error:
            raise InputError(
                f"{source}: the column {name!r} holds a date or other value that cannot be read "
                f"({error}). Store the column as text, or drop it."
            ) from None

    def table(batches: list[Any], start: int) -> Table:
        stored = pyarrow.Table.from_batches(batches, parquet.schema_arrow).flatten()
        columns = map(values, stored.column_names, stored.columns)
        return _table(source, columns, range(start + 1, start + len(stored) + 1), "row", check)

    try:
        parquet = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        about = parquet.metadata
        if most_rows == inf:
            size = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
            check(source, rows=about.num_rows, columns=about.num_columns, size=size)
        most_rows = min(most_rows, most_cells / max(about.num_columns, 1))
        # That size counts a repeated cell once, so the true one is summed on the way.
        batches, size, start, end = list[Any](), 0, 0, 0
        for batch in parquet.iter_batches(64, use_threads=False):
            if batches and (end - start + len(batch) > most_rows or size > most_bytes):
                yield table(batches, start)
                batches, size, start = [], 0, end
            plain = (
                c.dictionary_decode() if hasattr(c, "dictionary") else c for c in batch.columns
            )
            check(source, size=(size := size + sum(column.nbytes for column in plain)))
            batches.append(batch)
            end += len(batch)
        yield table(batches, start)
    except MemoryError:
        raise
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{source} is cut off or damaged ({error}). Export it again.") from None


def read_json(text: str, source: str, check: SizeCheck = check_size, line: int = 1) -> Table:
    """Read JSON Lines, or one list of objects. The text starts in that `line` of its file."""
    text = re.sub(r"\A(\s*)\[(.*)\]\s*\Z", r"\1\2", text, flags=re.DOTALL)
    decoder, records, lines = json.JSONDecoder(strict=False), [], []
    previous, end = 0, 0
    while (gap := _BETWEEN_RECORDS.match(text, end)) and (start := gap.end()) < len(text):
        line, previous = line + text.count("\n", previous, start), start
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{source}, line {line} is cut off or is not JSON "
                f"({getattr(error, 'msg', error)}). Correct or delete the line."
            ) from None
        if not isinstance(record, dict):
            raise InputError(
                f"{source}, line {line} holds {shorten(text[start:end], 40)}. "
                'Each line needs an object, such as {"text": "...", "label": "..."}, or for a '
                'link {"source": "...", "target": "..."}.'
            )
        records.append(record)
        lines.append(line)
        check(source, rows=len(records))
    if len(set(lines)) < len(lines):
        return _table(
            source, _by_key(records, source, check), range(1, len(lines) + 1), "record", check
        )
    return _table(source, _by_key(records, source, check), lines, "line", check)


def as_cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case str():
            return value if value.isascii() else _HALF_EMOJI.sub("\ufffd", value)
        case bool() | np.bool_():
            return str(value).lower()
        case float() | np.floating() if value != value:
            return ""
        # A column of whole numbers with gaps is stored as floats: class 1 must not become "1.0".
        case float() | np.floating() if value.is_integer() and abs(float(value)) < 1e16:
            return StoredNumber(int(value))
        case int() | float() | Decimal() | np.number():
            return StoredNumber(value)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case bytes() if kind := _PICTURE.match(value):
            return f"data:image/{kind.lastgroup};base64,{b64encode(value).decode()}"
        case bytes():
            return value.decode("utf-8", "replace")
        case set() | frozenset():
            return as_cell(sorted(value, key=str))
        case list() | tuple() | dict():
            return as_cell(json.dumps(value, ensure_ascii=False, default=_plain))
    return as_cell(value.tolist()) if hasattr(value, "tolist") else str(value)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _table(
    source: str, columns: Iterable[Column], lines: Iterable[int], unit: str, check: SizeCheck
) -> Table:
    table = Table(source, {}, list(lines), unit)
    for name, values in _flattened(columns, source, check):
        if (name := tidy(as_cell(name))) in table.columns:
            raise InputError(f"{source} has two columns named {name!r}. Rename one.")
        table.columns[name] = [as_cell(value) for value in values]
        check(source, rows=len(table), columns=len(table.columns))
    if not (table.lines and table.columns):
        raise InputError(f"{source} is empty: it has no rows.")
    return check_cells(replace(table, columns=_with_pictures(table.columns)))


def _with_pictures(columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """Hugging Face's datasets store a picture as its bytes, or else its path."""
    joined = {}
    for name, cells in columns.items():
        outer = name.removesuffix(".bytes")
        if outer not in columns and (paths := columns.get(f"{outer}.path")):
            cells, name = [cell or path for cell, path in zip(cells, paths, strict=True)], outer
        joined[name] = cells
    return joined


def _flattened(columns: Iterable[Column], source: str, check: SizeCheck) -> Iterator[Column]:
    """Give each field of a nested object a column of its own, `outer.inner`."""
    for name, values in columns:
        if not any(isinstance(value, dict) for value in values):
            yield name, values
            continue
        plain = [None if isinstance(value, dict) else value for value in values]
        keys = {key for value in values if isinstance(value, dict) for key in value}
        if keys == {"choices"} and any(plain):  # Label Studio nests only a row's several labels
            yield name, values
            continue
        fields = _by_key(
            [value if isinstance(value, dict) else {} for value in values], source, check
        )
        if not fields or any(value is not None for value in plain):
            yield name, plain
        yield from _flattened(((f"{name}.{key}", inner) for key, inner in fields), source, check)


def _by_key(records: list[dict[Any, Any]], source: str, check: SizeCheck) -> list[Column]:
    columns: dict[str, list[Any]] = {}
    spellings: dict[str, str] = {}
    for row, record in enumerate(records):
        for key, value in record.items():
            # Keys that differ only in case are one column, unless a record has both.
            name = key if key in columns else spellings.setdefault(name_key(str(key)), key)
            if (name := key if name in record else name) not in columns:
                check(source, rows=len(records), columns=len(columns) + 1)
                columns[name] = [None] * len(records)
            columns[name][row] = value
    return list(columns.items())
