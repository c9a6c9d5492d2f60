"""Open a picture as a person would see it."""

import math
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import BytesIO
from threading import Lock

import numpy as np
from PIL import Image, ImageOps

from jointgraph.errors import LimitError
from jointgraph.features.image_files import Picture, file_state

MAX_PIXELS = 120_000_000
KEPT_PIXELS = 32_000_000
"""A larger picture is scaled down at once. No encoder sees as much."""
WHITE_SAMPLE = 100
"""Pictures that show the value of white."""
WHITES = (1, 2**8 - 1, 2**10 - 1, 2**12 - 1, 2**14 - 1, 2**16 - 1)
# Pillow would hand some other formats to outside programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_filters = Lock()  # the warnings' filters are the whole process's
_one_large_picture = Lock()  # each takes up to half a GB


@contextmanager
def _opened(picture: Picture) -> Iterator[Image.Image]:
    """Read only the header."""
    if not (isinstance(picture, bytes) or file_state(picture)):
        raise FileNotFoundError(picture)
    name = "A picture in the table" if isinstance(picture, bytes) else picture
    too_large = LimitError(f"{name} is past the limit of {MAX_PIXELS:,} pixels. Scale it down.")
    try:
        with (
            _filters,
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
        ):
            image = Image.open(
                BytesIO(picture) if isinstance(picture, bytes) else picture, "r", _FORMATS
            )
    except Image.DecompressionBombError:
        raise too_large from None
    with image:
        if image.width * image.height > MAX_PIXELS:
            raise too_large
        yield image


def check_pixels(picture: Picture) -> None:
    try:
        with _opened(picture):
            pass
    except LimitError:
        raise
    except Exception:  # its row is flagged
        return


def white_of(pictures: Iterable[Picture]) -> float:
    """Return the value of white in pictures of more than 8 bits. Many use 12 of their 16."""
    brightest = []
    for picture in pictures:
        with suppress(Exception), _opened(picture) as image:
            brightest += [float(np.nanmax(np.asarray(image)))] if _is_deep(image) else []
    most = max(brightest, default=WHITES[-1])
    return next((white for white in WHITES if most <= white), most)


def _is_deep(image: Image.Image) -> bool:
    return image.mode.startswith(("I", "F"))


def open_image(picture: Picture, white: float | None = WHITES[-1]) -> Image.Image | None:
    """Return the picture upright, in RGB and on white, or None if it cannot be read.

    Without a `white`, each picture of more than 8 bits has its own brightest point for that.
    """
    try:
        with ExitStack() as held, _opened(picture) as image:
            if (excess := image.width * image.height / KEPT_PIXELS) > 1:
                held.enter_context(_one_large_picture)
            ImageOps.exif_transpose(image, in_place=True)
            if excess > 1 and white:
                size = [max(1, round(side / math.sqrt(excess) / 2)) for side in image.size]
                image = image.resize((size[0], size[1]), Image.Resampling.BOX)
            if _is_deep(image):  # Pillow would clip it
                shades = np.asarray(image, np.float32)
                shades = 255 * shades.clip(0, white) / (white or shades.max() or 1)
                image = Image.fromarray(shades.astype(np.uint8))
            if image.has_transparency_data:
                image = Image.alpha_composite(
                    Image.new("RGBA", image.size, "white"), image.convert("RGBA")
                )
            return image.convert("RGB")
    except Exception:  # each decoder has its own kinds
        return None


def thumbnail(picture: Picture, side: int, white: float) -> bytes | None:
    """Return the picture as a new JPEG, so that none of the file's other content is passed on."""
    if (image := open_image(picture, white)) is None:
        return None
    image.thumbnail((side, side))
    image.info.clear()
    image.save(content := BytesIO(), "JPEG", quality=88)
    return content.getvalue()
