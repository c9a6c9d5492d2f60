"""Refresh the tables and the code that Markdown pages copy from other files.

A page marks one with `<!-- include: PATH -->` and `<!-- end -->`, each on a line of its own.
"""

import re
import sys
from pathlib import Path

from jointgraph.files import write_text

BLOCK = re.compile(r"^(<!-- include: (\S+) -->\n).*?^(<!-- end -->)", re.DOTALL | re.MULTILINE)


def refreshed(page: str, root: Path) -> str:
    return BLOCK.sub(lambda block: block[1] + _as_markdown(root / block[2]) + block[3], page)


def _as_markdown(file: Path) -> str:
    """A blank line must end a table, or some renderers take the mark for another row."""
    text = file.read_text("utf-8")
    return f"\n{text}\n" if file.suffix == ".md" else f"```{file.suffix[1:]}\n{text}```\n"


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        write_text(path, refreshed(path.read_text("utf-8"), Path.cwd()))
