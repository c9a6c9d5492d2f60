"""Gather the site's files in build/manual, laid out as here so that the same links work in both."""

import re
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MANUAL = ROOT / "build/manual"
LINK = re.compile(r"\]\((?!https?:|#)([^)#]+)")
SOURCE = re.compile(r"\.(py|yaml|cff)$|LICENSE$")
"""A browser would download these, so each becomes a page."""


def as_page(path: Path) -> str:
    """A published table or a source file gets its path as a heading, and is not searched."""
    text = path.read_text("utf-8")
    if SOURCE.search(path.name):
        text = f"````{path.suffix[1:]}\n{text}````"
    elif text.startswith("# "):
        return LINK.sub(lambda link: link[0] + ".md" * bool(SOURCE.search(link[1])), text)
    return f"---\nsearch: {{exclude: true}}\n---\n# `{path.relative_to(ROOT)}`\n\n{text}"


if __name__ == "__main__":
    pages = {ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/**/*.md")}
    linked = {
        (page.parent / target).resolve()
        for page in pages
        for target in LINK.findall(page.read_text("utf-8"))
    }
    shutil.rmtree(MANUAL, ignore_errors=True)
    for path in pages | linked | {ROOT / "docs/site.css"}:
        copy = MANUAL / (str(path.relative_to(ROOT)) + ".md" * bool(SOURCE.search(path.name)))
        copy.parent.mkdir(parents=True, exist_ok=True)
        if copy.suffix == ".md":
            copy.write_text(as_page(path), "utf-8")
        else:
            shutil.copy(path, copy)
