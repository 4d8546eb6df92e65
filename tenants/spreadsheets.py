"""CSV files that open cleanly in Excel."""

import csv
from collections.abc import Iterable, Iterator, Sequence

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

FORMULA_STARTS = ("=", "+", "-", "@")


class _Echo:
    def write(self, line: str) -> str:
        return line


def as_text(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    writer = csv.writer(_Echo())
    yield writer.writerow(header).encode("utf-8-sig")  # Excel reads UTF-8 only after this mark
    for row in rows:
        yield writer.writerow(map(as_text, row)).encode()


def csv_download(name: str, lines: Iterable[bytes]) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(lines, content_type="text/csv; charset=utf-8", headers=headers)
