"""Which classes a file's label cells stand for, where a spreadsheet has rewritten their names."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from jointgraph.project.damage import is_damaged, is_respelled
from jointgraph.project.returned import Labels, ReturnedFile
from jointgraph.tables.doubtful_labels import garblings
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.own_columns import RUNNER_UP
from jointgraph.tables.table import StoredNumber, fold


def meanings(
    file: ReturnedFile, cells: list[str], before: Labels, classes: Iterable[str]
) -> dict[str, set[str]]:
    """Return the classes that each cell may stand for. `before` has the file's earlier labels."""
    known = {class_key(name): name for name in sorted({*classes} - {""})}
    garbled = {twin: name for name in known.values() for twin in garblings(name)}
    written = {*file.own("predicted_label"), *file.own(RUNNER_UP)}
    numbers = {cell for cell in cells if isinstance(cell, StoredNumber)}
    is_narrow, found = file.compared.is_narrow, defaultdict(set)
    for cell in {*cells} - {""}:
        if class_key(cell) in known:
            found[cell].add(known[class_key(cell)])
        elif fold(cell) in garbled:
            found[cell].add(garbled[fold(cell)])
        elif cell in written:
            found[cell] |= {name for name in known.values() if is_damaged(name, cell, is_narrow)}
        elif cell in numbers:
            found[cell] |= {name for name in known.values() if is_respelled(name, cell)}
    now: dict[str, Counter[str]] = defaultdict(Counter)
    for key, cell in zip(file.keys, cells, strict=True):
        if cell and key and before.get(key):
            now[before[key]][cell] += 1
    # A spreadsheet rewrites a class in all its rows. In one row alone, it may be a correction.
    for name, counts in now.items():
        ((cell, count),) = counts.most_common(1)
        is_common = count > counts.total() / 2 and (count > 1 or name not in written)
        if is_common and is_damaged(name, cell, is_narrow):
            found[cell].add(known[class_key(name)])
    return {cell: names for cell, names in found.items() if names}
