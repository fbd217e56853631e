"""Bring any colour model, depth and gamut to 8-bit sRGB."""

import io
from contextlib import suppress

from PIL import Image, ImageCms

# Linear light to sRGB, for the wide-gamut primaries that HEIC names by code: BT.2020 and Display P3.
_TO_SRGB = {
    9: ((1.6605, -0.5876, -0.0728), (-0.1246, 1.1329, -0.0083), (-0.0182, -0.1006, 1.1187)),
    12: ((1.2249, -0.2249, 0.0), (-0.0421, 1.0421, 0.0), (-0.0196, -0.0786, 1.0983)),
}


def fitted(size: tuple[int, int], edge: float) -> tuple[int, int]:
    """The same shape with this longest edge. Pillow's own helpers round a thin side down to nothing."""
    width, height = (max(1, round(side * edge / max(size))) for side in size)
    return width, height


def to_srgb(image: Image.Image, max_edge: int) -> Image.Image:
    """Reduce first, so that the colour conversion works on few pixels."""
    profile = image.info.get("icc_profile")
    primaries = image.info.get("nclx_profile", {}).get("color_primaries")
    if image.mode.startswith(("I", "F")):
        image = _eight_bit(image)
    elif image.has_transparency_data and image.mode not in ("LA", "RGBA"):
        image = image.convert("LA" if image.mode in ("1", "L") else "RGBA")
    elif image.mode not in ("L", "LA", "RGB", "RGBA", "CMYK"):
        image = image.convert("RGB")
    if max(image.size) > max_edge:
        image = image.resize(fitted(image.size, max_edge), Image.Resampling.LANCZOS, reducing_gap=3.0)
    if image.mode in ("LA", "RGBA"):
        page = Image.new(image.mode[:-1], image.size, "white")
        page.paste(image, mask=image.getchannel("A"))
        image = page
    if profile:
        # Viewers ignore a profile that is broken or made for another colour model.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    elif primaries in _TO_SRGB:
        image = _from_primaries(image.convert("RGB"), primaries)
    return image.convert("RGB")


def _eight_bit(image: Image.Image) -> Image.Image:
    """Scale the values: Pillow's own conversion clips everything above 255 to white."""
    import numpy as np

    values = np.nan_to_num(np.array(image, dtype=np.float32), copy=False)
    brightest = float(values.max())
    ranges = (65535,) if image.mode.startswith("I;16") else (1, 255, 65535)
    white = next((top for top in ranges if brightest <= top), brightest)
    values *= 255 / white
    return Image.fromarray(values.clip(0, out=values).round(out=values).astype(np.uint8))


def _from_primaries(image: Image.Image, primaries: int) -> Image.Image:
    import numpy as np

    coded = np.asarray(image, dtype=np.float32) / 255
    linear = np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    linear = (linear @ np.array(_TO_SRGB[primaries], dtype=np.float32).T).clip(0, 1)
    coded = np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
    return Image.fromarray((coded * 255).round().astype(np.uint8))
