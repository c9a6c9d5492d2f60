"""A small workbook of the rows to label next, which `--labels` merges back."""

from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from jointgraph.features.column_kinds import IMAGE, TEXT, VECTOR, id_column
from jointgraph.labeling.output.content import Content
from jointgraph.labeling.output.predictions import Predictions
from jointgraph.labeling.output.sentences import WHY_HIDDEN
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.project.damage import SHOWN
from jointgraph.project.draws import AUDIT
from jointgraph.tables.label_cells import NONE
from jointgraph.tables.own_columns import NOTE, REASON, ROW_KEY, is_own, row_column
from jointgraph.tables.table import shorten
from jointgraph.tables.tags import LIST

ROWS, ROWS_PER_CLASS = 100, 2
MOST_COLUMNS, MOST_CHARACTERS, PICTURE_SIDE = 30, 2000, 120


def asked_for(predictions: Predictions) -> list[int]:
    return predictions.review_order[: max(ROWS, ROWS_PER_CLASS * len(predictions.classes))].tolist()


def hidden_rows(predictions: Predictions) -> set[int]:
    """Return the workbook's audit rows, whose predictions no one is to see."""
    return {row for row in asked_for(predictions) if predictions.reasons[row] == AUDIT}


def write_next_rows(path: Path, request: RoundRequest, predictions: Predictions) -> None:
    """Every cell is stored as text, so a spreadsheet neither evaluates nor rounds it."""
    table, classes, used = request.data.table, request.data.classes, request.kinds.used
    rows = asked_for(predictions)
    columns = {row_column(table): [str(row + 1) for row in rows]}
    if id := id_column(table, request.options.id):
        columns[id] = [table.columns[id][row] for row in rows]
    columns[request.data.label] = [""] * len(rows)
    reasons = {row: predictions.reasons[row] for row in rows}
    if len(classes) > 1:
        guesses = [predictions.names[row] * (reasons[row] != AUDIT) for row in rows]
        columns.setdefault("predicted_label", guesses)
    shown = (name for name in used if not is_own(name))
    for name in sorted(shown, key=lambda name: used[name] not in (TEXT, IMAGE))[:MOST_COLUMNS]:
        length = SHOWN if used[name] == VECTOR else MOST_CHARACTERS
        columns.setdefault(name, [shorten(table.columns[name][row], length) for row in rows])
    columns[ROW_KEY], columns[REASON] = [request.keys[row] for row in rows], [*reasons.values()]
    columns[NOTE] = [WHY_HIDDEN * (reason == AUDIT) for reason in reasons.values()]

    with Workbook(content := BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2020, 1, 1)})  # so that a rerun has the same bytes
        sheet, plain = book.add_worksheet("Next rows"), {"num_format": "@", "valign": "top"}
        for place, (name, cells) in enumerate(columns.items()):
            look = {"bg_color": "#fff7e6", "border": 4} if name == request.data.label else {}
            style = book.add_format(plain | look | {"text_wrap": True})
            longest = max(map(len, [name, *cells, *(classes if look else ())]))
            sheet.set_column(place, place, min(max(longest + 3, 16 * bool(look)), 80))
            sheet.write_string(0, place, name, book.add_format(plain | {"bold": True, "bottom": 1}))
            for line, cell in enumerate(cells, 1):
                sheet.write_string(line, place, cell, style)
        sheet.freeze_panes(1, 0)
        if classes and rows:
            listed, place = book.add_worksheet("Classes"), [*columns].index(request.data.label)
            for line, name in enumerate(classes):
                listed.write_string(line, 0, name)
            listed.hide()
            choices = {"validate": "list", "source": f"=Classes!$A$1:$A${len(classes)}"}
            new: dict[str, Any] = {
                "error_type": "information",
                "error_message": "This will be a new class.",
            }
            if syntax := request.data.syntax:
                between = "; " if syntax.separator in (LIST, "\n") else syntax.separator
                told = f"Type several as in a{between}b, and {NONE} for a row without any."
                new = {"show_error": False, "input_message": told}
            sheet.data_validation(1, place, len(rows), place, choices | new)
        pictures = Content(request)
        for line, row in enumerate(rows, 1):
            if picture := pictures.thumbnail(row, PICTURE_SIDE):
                sheet.set_row_pixels(line, PICTURE_SIDE + 4)
                placed = {"image_data": BytesIO(picture), "object_position": 1}
                sheet.insert_image(line, len(columns), "picture.jpg", placed)
    path.write_bytes(content.getvalue())
