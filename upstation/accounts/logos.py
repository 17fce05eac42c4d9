"""An uploaded logo is redrawn as a small PNG, so nothing but pixels reaches a page or a PDF."""

from io import BytesIO

from django.core.exceptions import ValidationError
from PIL import Image, ImageOps

FORMATS = ["PNG", "JPEG", "WEBP"]
MAX_BYTES = 5 * 2**20
MAX_PIXELS = 25_000_000
STORED_SIZE_PX = (900, 300)


def _in_8_bits(image: Image.Image) -> Image.Image:
    if not image.mode.startswith("I"):
        return image.convert("RGBA")
    # Pillow would clip 16-bit grey at 255, which leaves all but black white.
    levels, clear = image.convert("I"), image.info.get("transparency")
    grey = levels.point([level >> 8 for level in range(2**16)], "L")
    opacity = levels.point([0 if level == clear else 255 for level in range(2**16)], "L")
    return Image.merge("RGBA", (grey, grey, grey, opacity))


def logo_png(upload: bytes) -> bytes:
    if len(upload) > MAX_BYTES:
        raise ValidationError("The logo must be 5 MB or smaller.")
    too_many_pixels = ValidationError("The logo must be 25 megapixels or smaller.")
    try:
        # Loading alone isn't enough: once WeasyPrint is imported, Pillow accepts a file that is cut short.
        Image.open(BytesIO(upload), formats=FORMATS).verify()
        with Image.open(BytesIO(upload), formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_many_pixels
            logo = _in_8_bits(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError:
        raise too_many_pixels from None
    except (OSError, SyntaxError, ValueError):
        raise ValidationError("That file isn't a PNG, JPEG or WebP image, or it is damaged.") from None
    logo.thumbnail(STORED_SIZE_PX)
    logo.info.clear()
    stored = BytesIO()
    logo.save(stored, "PNG", optimize=True)
    return stored.getvalue()
