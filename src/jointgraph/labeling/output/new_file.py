"""Write the predictions for a file of any length, which never lies in memory whole."""

import json
import logging
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np

from jointgraph.labeling.estimates.audit import Estimate
from jointgraph.labeling.new_rows import NewRows
from jointgraph.tables.own_columns import ACCEPTED
from jointgraph.tables.spreadsheet import write_parts
from jointgraph.tables.table import Table

log = logging.getLogger(__name__)


class Written(NamedTuple):
    rows: int
    accepted: int
    expected: Estimate | str


def write_predictions(
    path: Path, new_rows: NewRows, parts: Iterable[Table], probabilities: bool
) -> Written:
    """The priorities and the accepted rows are known only at the end, so the parts wait on disk."""
    confidences, inputs, columns = [], dict[str, None](), dict[str, list[str]]()
    with TemporaryFile("w+", encoding="ascii", dir=path.parent) as waiting:
        for table in parts:
            if columns:
                log.info("Predicted %s rows so far", f"{new_rows.count:,}")
                print(json.dumps(columns), file=waiting)
            rows = new_rows.add(table)
            columns = rows.cells(table, probabilities)
            inputs |= dict.fromkeys([*columns][: len(table.columns)])
            confidences.append(np.where(rows.is_flagged, -1, rows.confidence))
        order, cut, expected = new_rows.judged()
        priorities = np.argsort(order) + 1
        accepted = np.concatenate(confidences) >= (cut or np.inf)
        waiting.seek(0)

        def completed() -> Iterator[dict[str, list[str]]]:
            end = 0
            for part in chain(map(json.loads, waiting), [columns]):
                start, end = end, end + len(part["flag"])
                part["review_priority"] = [*map(str, priorities[start:end].tolist())]
                yield part | {ACCEPTED: [*map(str, accepted[start:end].tolist())]}

        names = [*inputs | columns, *[ACCEPTED] * (cut is not None)]
        write_parts(path, names, completed())
    return Written(new_rows.count, int(accepted.sum()), expected)
