"""From a file in any format to upright sRGB pixels."""

import functools
import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from rexwild_inspect.photos.colour import to_srgb

MAX_PIXELS = 250_000_000
MAX_FILE_BYTES = 500_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "HEIF")


class BadPhotoError(ValueError):
    """The message completes the sentence "the photograph X ..."."""


@functools.cache
def _set_up_pillow() -> None:
    from pillow_heif import register_heif_opener

    register_heif_opener()
    # Pillow's own limit is below the 200 megapixels that phones produce.
    if Image.MAX_IMAGE_PIXELS is not None:
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


@contextmanager
def opened(content: bytes) -> Iterator[Image.Image]:
    """Open by content, whatever the file was called. Decoding faults become `BadPhotoError`."""
    _set_up_pillow()
    too_large = BadPhotoError(f"has over {MAX_PIXELS // 10**6} megapixels; reduce it")
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            # The further frames of a JPEG, TIFF or HEIC are previews and depth maps.
            if image.format in ("GIF", "PNG", "WEBP", "AVIF") and getattr(image, "is_animated", False):
                raise BadPhotoError("is an animation; save the one frame to show")
            yield image
    except BadPhotoError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise BadPhotoError("is not a JPEG, PNG, WebP, TIFF, BMP or HEIC image") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error) as error:
        raise BadPhotoError(f"is damaged ({error})") from None


def verify(content: bytes) -> None:
    """Decode the whole file as cheaply as its format allows."""
    with opened(content) as image:
        image.draft(None, (1, 1))
        image.load()
        image.getexif()


def upright_srgb(image: Image.Image, max_edge: int) -> Image.Image:
    """The picture as a viewer would show it, no longer than `max_edge`, without its metadata."""
    scale = min(1.0, max_edge / max(image.size))
    # JPEG decodes at a half, quarter or eighth for less work; a margin keeps the result sharp.
    image.draft(None, (max(1, round(image.width * scale * 1.2)), max(1, round(image.height * scale * 1.2))))
    ImageOps.exif_transpose(image, in_place=True)
    picture = to_srgb(image, max_edge)
    picture.info = {}
    return picture


def is_srgb(image: Image.Image) -> bool:
    profile = image.info.get("icc_profile")
    if not profile:
        return True
    try:
        return "srgb" in ImageCms.getProfileDescription(io.BytesIO(profile)).lower()
    except ImageCms.PyCMSError:
        return True
