"""What a finished study shows on the terminal."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from jointgraph.files import read_json

HEADLINES = [
    ("summary", False, "On {}: how often each model is wrong."),
    ("table1", True, "On the {} data, which misleads fixed graphs: how often each model is right."),
]
"""A table, whether it is of the toy data, and what it shows."""


def outcome(folder: Path) -> Iterator[str]:
    """Yield paragraphs: each main table under a line that says what it shows, and the page."""
    if not (page := folder / "report/index.html").exists():
        return
    config = read_json(folder / "provenance.json")["config"]
    entries = config["catalog"]["datasets"]
    for table, is_toy, headline in HEADLINES:
        names = [name for name in config["datasets"] if entries[name].get("toy", False) == is_toy]
        file = folder / f"tables/{table}.md"
        if names and table in config.get("tables", ()) and file.exists():
            caption, _, *rows = file.read_text("utf-8").splitlines()
            yield headline.format(", ".join(names))
            yield _aligned(rows)
            yield textwrap.fill(caption, 100)
    yield f"Open {page}"


def _aligned(rows: list[str]) -> str:
    """Pad the cells of a Markdown table."""
    cells = [row[2:-2].split(" | ") for row in rows]
    columns = [
        [f"{cell:{'<' if column[1] == ':--' else '>'}{max(map(len, column))}}" for cell in column]
        for column in zip(*cells, strict=True)
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
