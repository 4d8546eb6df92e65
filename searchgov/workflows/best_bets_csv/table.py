"""Finding the best bets' table in a file, however a spreadsheet saved it."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from searchgov.workflows.best_bets_csv.cells import COLUMNS

MAX_FILE_BYTES = 1_500_000
MAX_ROWS = 2000
SEPARATORS = ",;\t|"
REQUIRED = {"title", "url", "description"}
HEADER_WITHIN_ROWS = 20
SAVE_AS = "In your spreadsheet choose Save As, then “CSV UTF-8”."


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


HEADINGS = {_plain(heading): field for field, heading in COLUMNS.items()}


@dataclass(frozen=True)
class Table:
    fields: Sequence[str | None]  # the BestBet field of each column; None if we do not know it
    rows: dict[int, list[str]]  # by the row's number in a spreadsheet
    ignored: list[str]  # headings we do not know


def decode(data: bytes) -> str:
    if len(data) > MAX_FILE_BYTES:
        raise ValidationError(f"The file is over {MAX_FILE_BYTES / 1e6} MB. Split it in two.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise ValidationError(f"The file is not a CSV file in the UTF-8 encoding. {SAVE_AS}")
    return text


def read_table(text: str) -> Table:
    # The separator is the one that sets a web address, or its heading, apart most often.
    separator = max(SEPARATORS, key=lambda one: _addresses_set_apart(text, one))
    rows = _rows(text, separator)
    width = max([len(REQUIRED), *map(len, rows.values())])
    table = Table(list(COLUMNS)[:width], rows, [])  # Search.gov needs no header
    for number, cells in list(rows.items())[:HEADER_WITHIN_ROWS]:
        fields = [HEADINGS.get(_plain(cell)) for cell in cells]
        if len(known := list(filter(None, fields))) > 1:
            _check_header(number, known)
            below = {later: row for later, row in rows.items() if later > number and row != cells}
            ignored = [cell for cell in cells if cell and _plain(cell) not in HEADINGS]
            table = Table(fields, below, ignored)
            break
    if not table.rows:
        raise ValidationError("The file has no best bets in it.")
    if len(table.rows) > MAX_ROWS:
        raise ValidationError(f"The file has over {MAX_ROWS:,} rows. Split it in two.")
    return table


def _addresses_set_apart(text: str, separator: str) -> int:
    apart = rf'(?im)(^|[{separator}])[ "]*(url|https?://[^\s",;|]+)[ "]*([{separator}]|\r?$)'
    return sum(separator in found[0] for found in re.finditer(apart, text))


def _rows(text: str, separator: str) -> dict[int, list[str]]:
    lines = io.StringIO(text, newline="")
    rows, number = {}, 0
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        for number, row in enumerate(reader, 1):
            if any(cells := [cell.strip() for cell in row]):
                rows[number] = cells
            if any(re.search(rf"[\r\n][^\r\n]*[{separator}]https?://", cell) for cell in cells):
                number -= 1
                raise csv.Error  # this cell has swallowed the rows below it
    except csv.Error:
        raise ValidationError(
            f"Row {number + 1} has a quotation mark that is never closed, or a huge cell."
        ) from None
    return rows


def _check_header(number: int, fields: list[str]) -> None:
    for field, heading in COLUMNS.items():
        if field in REQUIRED and field not in fields:
            raise ValidationError(f"The header in row {number} has no {heading} column.")
        if fields.count(field) > 1:
            raise ValidationError(f"The header in row {number} has two {heading} columns.")
