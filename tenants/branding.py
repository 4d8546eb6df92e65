"""Checks on the logo and colours that staff give a results page."""

import io
import re
from typing import IO

from django.core.exceptions import ValidationError

MAX_LOGO_BYTES = 2 * 1024 * 1024
MAX_LOGO_PIXELS = 25_000_000
LOGO_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")  # never SVG, which can carry scripts
LOGO_BOX = (640, 128)  # twice the size at which it is shown
MIN_CONTRAST = 4.5  # WCAG 2 AA, for ordinary text
PANEL_COLOUR = "#f5f6f7"  # the darkest background that links appear on


def clean_logo(upload: IO[bytes]) -> bytes:
    """An uploaded picture redrawn as a small PNG, so that nothing but its pixels is kept."""
    from PIL import Image, ImageOps  # slow to import, and seldom needed

    data = upload.read(MAX_LOGO_BYTES + 1)
    if len(data) > MAX_LOGO_BYTES:
        raise ValidationError(f"The logo is over {MAX_LOGO_BYTES >> 20} MB. Save a smaller copy.")
    try:
        image = Image.open(io.BytesIO(data), formats=LOGO_FORMATS)
        if image.width * image.height > MAX_LOGO_PIXELS:
            raise Image.DecompressionBombError
        logo = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise ValidationError(
            f"The logo has over {MAX_LOGO_PIXELS:,} pixels. Save a smaller copy."
        ) from None
    except (OSError, ValueError, SyntaxError):
        raise ValidationError("The logo must be a PNG, JPEG, GIF or WebP picture.") from None
    logo.thumbnail(LOGO_BOX)
    logo.info.clear()
    png = io.BytesIO()
    logo.save(png, "PNG")
    return png.getvalue()


def validate_colour(colour: str) -> None:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
        raise ValidationError("Write the colour as # and six digits, such as #005ea2.")


def validate_link_colour(colour: str) -> None:
    validate_colour(colour)
    if (ratio := contrast(colour, PANEL_COLOUR)) < MIN_CONTRAST:
        raise ValidationError(
            f"Links in this colour would be hard to read: their contrast is {ratio:.2f} to 1, "
            f"and they need {MIN_CONTRAST}. Choose a darker colour."
        )


def text_colour(background: str) -> str:
    """Black or white. On any background, one of the two has enough contrast."""
    return max("#ffffff", "#000000", key=lambda text: contrast(text, background))


def contrast(first: str, second: str) -> float:
    darker, lighter = sorted([_luminance(first), _luminance(second)])
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    channels = (byte / 255 for byte in bytes.fromhex(colour[1:]))
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
