"""A hook for MkDocs: keep the repository's layout, so that the same links work in both."""

import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[2]
LINK = re.compile(r"\]\((?!https?:|#)([^)#]+)")


def on_files(files: Files, config: Any) -> Files:
    """Return the theme's files, the pages, and each file that a page links to."""
    pages = {ROOT / "README.md", *ROOT.glob("docs/**/*.md")}
    linked = {
        (page.parent / target).resolve()
        for page in pages
        for target in LINK.findall(page.read_text("utf-8"))
    }
    ours = [
        File(str(path.relative_to(ROOT)), str(ROOT), config.site_dir, config.use_directory_urls)
        for path in sorted(pages | linked | {ROOT / style for style in config.extra_css})
        if path.is_file()
    ]
    return Files([*(file for file in files if file.src_dir != config.docs_dir), *ours])


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    """A published table starts with its caption, and has no heading to name its page."""
    if page.file.src_uri.startswith("results/"):
        page.meta["search"] = {"exclude": True}
        return f"# {Path(page.file.src_uri).parts[2]}: {page.file.name}\n\n{markdown}"
    return markdown
