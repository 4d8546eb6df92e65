"""Test files made by others, which are kept beside the project and may be absent."""

import csv
from pathlib import Path

import pytest

FOLDER = Path("../shared/data")


def expected_rows(name):
    """The rows of a set's expected.tsv, each with its file's bytes as `body`."""
    folder = FOLDER / name
    if not folder.is_dir():
        pytest.skip(f"{folder} is absent")
    lines = (folder / "expected.tsv").read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return [{**row, "body": (folder / row["file"]).read_bytes()} for row in rows]
