"""Dates as pages, documents, sitemaps and feeds spell them."""

import re
from datetime import UTC, datetime, timedelta

from dateutil import parser

MAX_DATE_LENGTH = 64
YEARS = range(1900, 2101)

_LABELLED = r"(?i)\n(?:{})(?: on| el)?:?[ \n]([^\n]{{6,40}})(?=\n|$)"
UPDATED_LABEL = re.compile(
    _LABELLED.format("(?:page |date )?(?:last )?(?:updated|modified|revised)|última actualización")
)
PUBLISHED_LABEL = re.compile(_LABELLED.format("(?:date )?(?:published|posted)|publicado"))

_US_ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_SPANISH_MONTHS = (
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
)
# Fills in a missing month or day. Its year is outside YEARS, so a text with no year is no date.
_DEFAULT = datetime(4, 1, 1, tzinfo=UTC)


class _Spellings(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "de", "del"]
    MONTHS = [
        (*english, spanish)  # type: ignore[misc]  # September has a fourth spelling
        for english, spanish in zip(parser.parserinfo.MONTHS, _SPANISH_MONTHS.split(), strict=True)
    ]


_PARSER = parser.parser(_Spellings())


def parse_date(text: str) -> datetime | None:
    """Read a date as UTC, or give None. With no zone it is UTC, and 01/02/2024 is in January."""
    text = text.strip()
    if not text or len(text) > MAX_DATE_LENGTH:
        return None
    try:
        date = _read(text)
        date = date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError):
        return None
    # Zero on a Unix clock is what software writes for "never".
    return date if date.year in YEARS and date.timestamp() != 0 else None


def past_date(text: str) -> datetime | None:
    """A date on which something can have been written."""
    date = parse_date(text)
    return date if date and date <= datetime.now(UTC) + timedelta(days=1) else None


def labelled_date(text: str, label: re.Pattern[str]) -> datetime | None:
    """The date on a line of its own such as "Last updated: May 4, 2025".

    A page with several such lines lists other pages, and none of the dates is its own.
    """
    found = set(label.findall(f"\n{text}"))
    return past_date(found.pop()) if len(found) == 1 else None


def _read(text: str) -> datetime:
    if re.fullmatch(r"1\d{9}", text):
        return datetime.fromtimestamp(int(text), UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        if not re.search(r"\d{4}|\d+[-/. ]\w+[-/. ]\d\d", text):
            raise
        # The dash in Drupal's "03/14/2017 - 10:00" would be taken for a zone's sign.
        return _PARSER.parse(text.replace(" - ", " "), default=_DEFAULT, tzinfos=_zone_offset)


def _zone_offset(name: str | None, offset: int | None) -> int:
    return offset or _US_ZONES.get(name or "", 0) * 3600
