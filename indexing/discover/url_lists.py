"""Lists of addresses as people paste, type and save them."""

import csv
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from indexing.extract.links import MAX_URL_LENGTH, Base
from indexing.extract.markup import decode, tidy
from indexing.verify.coverage import public_suffixes

MAX_LIST_BYTES = 50 * 1024 * 1024
MAX_LINES = 500_000
MAX_PROBLEMS = 100

_WRAPPING = " \t\xa0\u200b\ufeff\"'“”‘’<>"
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_SCHEME = re.compile(r"https?://", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?://)?((?:[\w-]+\.)+[\w-]+)(:\d+)?(?=[/?]|$)")
_NEXT_URL = re.compile(r"(?<=\s)(?=https?://)", re.IGNORECASE)
# After a comma: what is never the rest of an address, and what seldom is.
_NEXT_CELL = re.compile(r'$|\s|"|\S+\s|https?://|www\.|\d+/\d+/\d+$')
_PLAIN_CELLS = re.compile(r"(?:[^/=_%.]|\.(?![a-z]))*+$")


class UrlList(NamedTuple):
    urls: list[str]
    problems: list[str]


def read_url_list(data: bytes | str, base_url: str = "") -> UrlList:
    """The distinct addresses in a list or table, in order. Paths need a `base_url`."""
    if len(data) > MAX_LIST_BYTES:
        return UrlList([], [f"The list is over {MAX_LIST_BYTES // 2**20} MB. Split it in parts."])
    text = decode(data) if isinstance(data, bytes) else data
    if "\0" in text or text.startswith(("PK\x03\x04", "%PDF")):
        return UrlList([], ["This is not a text file. Save the list as CSV or plain text."])
    if max(map(text.count, "\r\n")) > MAX_LINES:
        return UrlList([], [f"The list has over {MAX_LINES:,} lines. Split it in parts."])
    base = Base(base_url)
    try:
        rows = _rows(text)
    except csv.Error as error:
        return UrlList([], [f"The table cannot be read: {error}."])
    found = [[_address(cell, base) for cell in cells] for _, cells in rows]
    start = next((index for index, urls in enumerate(found) if any(urls)), 0)
    # Under a header, other columns (a referring page, say) are not part of the list.
    column = _fullest_column(found) if start and len(rows[start - 1][1]) > 1 else slice(None)
    urls: list[str] = []
    problems: list[str] = []
    for index, (line, cells) in enumerate(rows):
        urls.extend(filter(None, found[index][column]))
        value = " ".join(cells[column])
        is_heading = index < start and not re.match(r"/|\S*(?::/|//|\.\w+/)", value)
        if not any(found[index][column]) and not is_heading:
            problems.append(_problem(line, value))
    if len(problems) > MAX_PROBLEMS:
        problems[MAX_PROBLEMS:] = [f"{len(problems) - MAX_PROBLEMS} more lines cannot be read."]
    return UrlList(list(dict.fromkeys(urls)), problems)


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """The line number and cells of each row that is neither empty nor a comment."""
    lines = re.split(r"\r\n|\r|\n", text)
    if separator := _separator(lines):
        reader = csv.reader([*lines, ""], delimiter=separator, skipinitialspace=True)
        rows = [(reader.line_num, cells) for cells in reader]
        if rows[-1][1]:  # the added empty line was swallowed
            raise csv.Error(
                f"a quotation mark on line {rows[-2][0] + 1 if rows[1:] else 1} is open"
            )
    else:
        rows = [
            (number, _NEXT_URL.split(line) if _SCHEME.match(line.strip()) else [line])
            for number, line in enumerate(lines, 1)
        ]
    cleaned = ((number, [cell.strip(_WRAPPING) for cell in cells]) for number, cells in rows)
    return [(number, cells) for number, cells in cleaned if any(cells) and cells[0][:1] != "#"]


def _separator(lines: list[str]) -> str:
    """What parts the columns, if anything does: addresses may hold commas and semicolons too."""
    sample = [re.sub(r'"[^"]*"', '"."', line) for line in islice(filter(str.strip, lines), 200)]
    with_addresses = [line for line in sample if "." in line or "/" in line]
    votes = {
        separator: sum(_parts_cells(line, separator, len(with_addresses) > 1) for line in sample)
        for separator in "\t;,|"
        # A title may hold a comma, but only in a table do most rows.
        if sum(separator in line for line in with_addresses) * 2 > len(with_addresses)
    }
    return max(filter(votes.get, votes), key=votes.__getitem__, default="")


def _parts_cells(line: str, separator: str, one_of_many: bool) -> bool:
    first, found, rest = line.strip(" ").partition(separator)
    if not found or not (_SCHEME.match(first) or _BARE_HOST.match(first)):
        return bool(found)
    if separator != "\t" and " " in first.strip():
        return False  # a file's name
    in_path = "?" not in first
    return bool(_NEXT_CELL.match(rest) or (one_of_many and in_path and _PLAIN_CELLS.match(rest)))


def _fullest_column(found: list[list[str]]) -> slice:
    counts = Counter(column for urls in found for column, url in enumerate(urls) if url)
    column = counts.most_common(1)[0][0]
    return slice(column, column + 1)


def _address(cell: str, base: Base) -> str:
    """The web address that a cell holds, or ""."""
    cell = _BULLET.sub("", cell).strip(_WRAPPING)
    # Files have spaces in their names; any other space means that words follow the address.
    if re.search(r"\s", cell) and not re.fullmatch(r"\S+?/.*\.\w{2,5}", cell[:MAX_URL_LENGTH]):
        return ""
    if host := _BARE_HOST.match(cell):
        # A port or a known suffix tells "example.gov" from "report.pdf".
        if not (host[2] or public_suffixes().privatesuffix(host[1])):
            return ""
        cell = "https://" + cell.removeprefix("//")
    elif not (_SCHEME.match(cell) or (base.url and cell.startswith("/"))):
        return ""
    return base.resolve(cell.replace(" ", "%20").rstrip(",;"))


def _problem(line: int, value: str) -> str:
    if len(value) > MAX_URL_LENGTH:
        return f"Line {line} is longer than an address may be ({MAX_URL_LENGTH:,} characters)."
    found = f"“{tidy(value, 80)}” is not a web address" if value else "there is no web address"
    return f"Line {line}: {found}. Write it in full, like https://www.example.gov/page."
