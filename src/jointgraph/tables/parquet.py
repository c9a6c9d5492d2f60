"""Read a Parquet file."""

from pathlib import Path

import pyarrow
import pyarrow.parquet

from jointgraph.errors import InputError
from jointgraph.tables.stored import as_cell
from jointgraph.tables.table import Table, check_size, tidy


def read_parquet(path: Path) -> Table:
    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            about = file.metadata
            size = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
            check_size(path.name, rows=about.num_rows, columns=about.num_columns, size=size)
            stored = file.read().flatten()
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path.name} is cut off or damaged ({error}). Export it again.") from None
    if not stored.num_rows:
        raise InputError(f"{path.name} has no rows.")
    columns: dict[str, list[str]] = {}
    for name, column in zip(map(tidy, stored.column_names), stored.columns, strict=True):
        if name in columns:
            raise InputError(f"{path.name} has two columns named {name!r}. Rename one.")
        if pyarrow.types.is_float32(column.type):  # so that 0.1 is not 0.10000000149
            column = column.cast(pyarrow.string()).cast(pyarrow.float64())
        columns[name] = [as_cell(value) for value in column.to_pylist()]
    return Table(path.name, columns, list(range(1, stored.num_rows + 1)), unit="row")
