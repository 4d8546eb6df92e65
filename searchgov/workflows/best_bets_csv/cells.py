"""What each column holds, and how a cell is read and written."""

import html
import re
from collections.abc import Iterable
from datetime import date, datetime
from enum import StrEnum

from dateutil import parser
from django.core.exceptions import SuspiciousOperation, ValidationError
from django.utils.html import strip_tags

from tenants.lists import comma_list, lines
from tenants.spreadsheets import as_text

# In Search.gov's order, by the BestBet field that each fills.
COLUMNS = {
    "title": "Title",
    "url": "URL",
    "description": "Description",
    "starts_on": "StartDate",
    "ends_on": "EndDate",
    "keywords": "Keywords",
    "keywords_only": "Match_Keywords_Only",
    "is_active": "Status",
}
YES = {"1", "true", "yes", "y", "on", "active"}
NO = {"0", "false", "no", "n", "off", "inactive"}
DAY_AND_MONTH = re.compile(r"(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+\d{2}")
# A whole date reads the same whichever of these fills its gaps.
GAP_FILLERS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
MAX_CELL_CHARACTERS = 20_000


class DateOrder(StrEnum):
    MONTH_FIRST = "month"
    DAY_FIRST = "day"


def read_text(cell: str) -> str:
    """Less HTML, as on Search.gov, and less the apostrophe that guards against formulas."""
    if cell == as_text(cell[1:]):
        cell = cell[1:]
    try:
        cell = strip_tags(cell.replace("&", "&amp;")).replace("&amp;", "&")
    except SuspiciousOperation:
        raise ValidationError("This has HTML that we cannot read. Use plain text.") from None
    # Only whole entities: html.unescape alone would make "R&D&copy" into "R&D©".
    cell = re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), cell)
    return " ".join(lines(cell.replace("\N{NO-BREAK SPACE}", " ")))


def write_text(text: str) -> str:
    """The cell from which `read_text` gives this text back."""
    is_plain = "<" not in text and read_text(text) == text
    return text if is_plain else html.escape(text)


def read_keywords(cell: str) -> str:
    return ", ".join(dict.fromkeys(comma_list(read_text(",".join(comma_list(cell))))))


def read_flag(cell: str, blank: bool) -> bool:
    word = cell.lower().removesuffix(".0")
    if cell and word not in YES | NO:
        raise ValidationError(f"“{cell[:50]}” is not clear. Write 1 for yes or 0 for no.")
    return word in YES if cell else blank


def shown_order(cells: Iterable[str]) -> DateOrder | None:
    """The order that a file's dates prove, as 25/12/2027 does, unless they disagree."""
    orders = {
        DateOrder.DAY_FIRST if int(found[1]) > 12 else DateOrder.MONTH_FIRST
        for found in filter(None, map(DAY_AND_MONTH.match, cells))
        if max(int(found[1]), int(found[2])) > 12
    }
    return orders.pop() if len(orders) == 1 else None


def read_date(cell: str, order: DateOrder | None) -> date | None:
    if not cell:
        return None
    if re.fullmatch(r"\d{5,7}([.,]\d+)?", cell):
        raise ValidationError(
            f"“{cell[:50]}” is not a date, but may be a spreadsheet's count of days. "
            "Format the column as dates, and save the file again."
        )
    numbers = DAY_AND_MONTH.match(cell)
    day_first = bool(numbers) and order == DateOrder.DAY_FIRST
    try:
        (day,) = {
            parser.parse(cell[:50], default=filler, dayfirst=day_first, ignoretz=True).date()
            for filler in GAP_FILLERS
        }
    except (ValueError, ArithmeticError):
        raise ValidationError(f"“{cell[:50]}” is not a date. Write it like 2027-03-31.") from None
    if numbers and not order and day.day <= 12 and day.day != day.month:
        other = day.replace(month=day.day, day=day.month)
        raise ValidationError(
            f"“{cell}” could be {day:%B} {day.day} or {other:%B} {other.day}. "
            f"Choose the order of dates, or write it like {day}."
        )
    return day
