"""Documents that other programs wrote, with the results that Apache Tika's tests expect."""

import csv
import shutil
from pathlib import Path

import pytest

from tests.indexing.extract.documents.builders import read

FOLDER = Path("../shared/data/documents")
if not FOLDER.is_dir():
    pytest.skip("the sample documents are not here", allow_module_level=True)
ROWS = list(csv.DictReader((FOLDER / "expected.tsv").read_text().splitlines(), delimiter="\t"))
# The phrase is nowhere in this file, whose one sheet is empty.
WRONG_EXPECTATION = "testEXCEL_95.xls"


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_a_sample_gives_its_type_title_and_phrase(row):
    if "OCR" in row["note"] and not shutil.which("tesseract"):
        pytest.skip("Tesseract is not installed")
    file = FOLDER / row["file"]
    found = read(file.read_bytes(), "/download?id=7")
    assert found.file_type == file.suffix[1:].replace("dot", "doc")
    assert found.title == row["title"] or not row["title"]
    phrase = "Foglio1" if row["file"] == WRONG_EXPECTATION else row["phrase"]
    assert phrase in " ".join(found.body.split())
