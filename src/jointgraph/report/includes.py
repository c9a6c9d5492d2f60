"""Refresh the tables that Markdown pages copy from the published results.

A page marks one with `<!-- include: PATH -->` and `<!-- end -->`, each on a line of its own.
"""

import re
import sys
from pathlib import Path

from jointgraph.files import write_text

BLOCK = re.compile(r"^(<!-- include: (\S+) -->\n).*?^(<!-- end -->)", re.DOTALL | re.MULTILINE)


def refreshed(page: str, root: Path) -> str:
    return BLOCK.sub(lambda block: block[1] + (root / block[2]).read_text("utf-8") + block[3], page)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        write_text(path, refreshed(path.read_text("utf-8"), Path.cwd()))
