import io

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tenants import branding


def picture(size, kind="PNG"):
    saved = io.BytesIO()
    Image.new("1", size).save(saved, kind)
    return saved.getvalue()


@pytest.mark.parametrize("kind", branding.LOGO_FORMATS)
def test_a_logo_is_redrawn_as_a_small_png(kind):
    logo = branding.clean_logo(io.BytesIO(picture((800, 400), kind) + b"<script>"))
    image = Image.open(io.BytesIO(logo))
    assert (image.format, image.size) == ("PNG", (256, 128))
    assert b"script" not in logo


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "must be a PNG"),
        (b"", "must be a PNG"),
        (picture((500, 500))[:60], "must be a PNG"),
        (picture((5001, 5000)), "pixels"),
        (picture((1, 1)).ljust(branding.MAX_LOGO_BYTES + 1), "over 2 MB"),
    ],
    ids=["svg", "empty", "cut short", "too many pixels", "too many bytes"],
)
def test_a_bad_logo_is_refused_with_the_reason(data, reason):
    with pytest.raises(ValidationError, match=reason):
        branding.clean_logo(io.BytesIO(data))


@given(st.binary(min_size=3, max_size=3))
def test_header_text_is_readable_on_any_colour(rgb):
    colour = f"#{rgb.hex()}"
    assert branding.contrast(colour, branding.text_colour(colour)) >= branding.MIN_CONTRAST


@pytest.mark.parametrize("colour", ["#ffbe2e", "#777777", "blue", "#000;}x"])
def test_a_pale_or_malformed_link_colour_is_refused(colour):
    with pytest.raises(ValidationError):
        branding.validate_link_colour(colour)
