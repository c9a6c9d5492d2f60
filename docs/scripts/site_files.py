"""A hook for MkDocs: keep the repository's layout, so that the same links work in both."""

import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[2]
LINK = re.compile(r"\]\((?!https?:|#)([^)#]+)")
SOURCE = re.compile(r"\.(py|yaml|cff)$|LICENSE$")
"""A browser would download these, so each becomes a page."""


def on_files(files: Files, config: Any) -> Files:
    """Return the theme's files, the pages, and each file that a page links to."""
    pages = {ROOT / "README.md", *ROOT.glob("docs/**/*.md")}
    linked = {
        (page.parent / target).resolve()
        for page in pages
        for target in LINK.findall(page.read_text("utf-8"))
    }
    paths = pages | linked | {ROOT / style for style in config.extra_css}
    ours = [_file(path, config) for path in sorted(paths) if path.is_file()]
    return Files([*(file for file in files if file.src_dir != config.docs_dir), *ours])


def _file(path: Path, config: Any) -> File:
    name = path.relative_to(ROOT).as_posix()
    if not SOURCE.search(name):
        return File(name, str(ROOT), config.site_dir, config.use_directory_urls)
    code = f"````{path.suffix[1:]}\n{path.read_text('utf-8')}````"
    return File.generated(config, f"{name}.md", content=code)


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    """A published table or a source file gets its path as a heading, and is not searched."""
    if markdown.startswith("# "):
        return LINK.sub(lambda link: link[0] + ".md" * bool(SOURCE.search(link[1])), markdown)
    page.meta["search"] = {"exclude": True}
    return f"# `{page.file.src_uri.removesuffix('.md')}`\n\n{markdown}"
