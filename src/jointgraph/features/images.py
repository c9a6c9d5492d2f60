"""Find and open a table's pictures as a person would see them."""

from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from jointgraph.tables.table import Table

MAX_BYTES = 200_000_000
# Pillow would hand some other formats to outside programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")


def image_folder(table: Table, column: str) -> Path:
    """Return where the relative paths start: in the table's folder, or else the working one."""
    folders = (table.folder or Path()).absolute(), Path.cwd()
    return max(folders, key=lambda folder: pictures_found(table, column, folder))


def pictures_found(table: Table, column: str, folder: Path) -> int:
    """Count the files that some of the column's paths lead to, if they start in that folder."""
    cells = sorted(filter(None, table.columns[table.find(column)]))
    return sum(
        bool(file_state(image_path(folder, cell))) for cell in cells[:: 1 + len(cells) // 20]
    )


def image_path(folder: Path, cell: str) -> Path:
    return folder / cell.strip().replace("\\", "/")


def open_image(path: Path) -> Image.Image | None:
    """Return the picture upright, in RGB and on white, or None if it cannot be read."""
    if not file_state(path):
        return None
    try:
        with Image.open(path, formats=_FORMATS) as stored:
            image = ImageOps.exif_transpose(stored)
        if image.mode.startswith(("I", "F")):  # more than 8 bits, which Pillow would clip
            shades = np.asarray(image, np.float32)
            image = Image.fromarray((255 * shades.clip(0) / (shades.max() or 1)).astype(np.uint8))
        white = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
    except Exception:  # each decoder has its own kinds
        return None


def thumbnail(path: Path, side: int) -> bytes | None:
    """Return the picture as a new JPEG, so that none of the file's other content is passed on."""
    if (image := open_image(path)) is None:
        return None
    image.thumbnail((side, side))
    image.info.clear()
    image.save(content := BytesIO(), "JPEG", quality=88)
    return content.getvalue()


def file_state(path: Path) -> tuple[int, int] | None:
    """Return a file's size and time of change, or None if it is no file that may be a picture."""
    with suppress(OSError, ValueError):
        if path.is_file() and (state := path.stat()).st_size <= MAX_BYTES:
            return state.st_size, state.st_ctime_ns
    return None
