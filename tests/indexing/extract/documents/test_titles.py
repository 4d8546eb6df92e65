import pytest

from indexing.extract.documents.titles import choose_title
from tests.indexing.extract.documents.builders import PROSE, pdf, read


def test_a_junk_title_gives_way_to_link_text_then_a_heading_then_the_file_name():
    info = "/Title(Microsoft Word - draft3.docx)"
    body = pdf(["County of Lake", (20, "Levee repairs"), (20, "and upkeep"), PROSE], info=info)
    assert read(body, link_text="Flood plan").title == "Flood plan"
    assert read(body, link_text="PDF").title == "Levee repairs and upkeep"
    assert read(pdf([], info=info), "/flood_plan%202026.PDF").title == "Flood plan 2026"


def test_one_large_word_is_a_heading():
    assert read(pdf([(20, "Benzene"), (16, "Hazard Summary"), PROSE])).title == "Benzene"


@pytest.mark.parametrize(
    ("body", "name", "title"),
    [
        ("1 | Page\nLevee repairs\nMore", "88213.pdf", "Levee repairs"),
        ("Levee repairs in 2026\nMore", "levee-work-plan.pdf", "Levee repairs in 2026"),
        ("County of Lake\nDear Sir", "mayor_letter_-_levees_0.pdf", "Mayor letter levees"),
        ("Printed on recycled paper.", "reply.pdf", "Reply"),
    ],
)
def test_an_opening_line_is_a_title_only_when_it_reads_as_one(body, name, title):
    assert choose_title("", "", "", body, name) == title


def test_the_server_may_name_the_file():
    headers = {"content-disposition": "attachment; filename*=UTF-8''Caf%C3%A9-permits.pdf"}
    assert read(pdf([]), "/download?id=7", headers=headers).title == "Café permits"


@pytest.mark.parametrize(
    "junk",
    [
        "",
        "PDF",
        "click here",
        "download (2 MB)",
        "Haga clic aquí",
        "https://agency.example/a",
        "Untitled-1",
        "Document1",
        "Slide 1",
        "PowerPoint Presentation",
        "brochure.indd",
        "C:\\My Documents\\plan",
        "plan_v3_final",
        "88213",
        "Asbestos rev B August",
        "Insert title here",
        "SKMBT36012010",
    ],
)
def test_junk_is_never_a_title(junk):
    assert choose_title(junk, junk, junk, "", "flood-plan.pdf") == "Flood plan"


@pytest.mark.parametrize(
    "title",
    [
        "Budget",
        "I-9",
        "1040-ES",
        "1,1,2,2-Tetrachloroethane",
        "税",
        "Title VI",
        "Clean Air Act (CAA)",
    ],
)
def test_short_titles_are_kept(title):
    assert (
        choose_title(title, "", "", "", "a.pdf")
        == choose_title("", title, "", "", "a.pdf")
        == title
    )


@pytest.mark.parametrize("note", ["(PDF)", "(PDF) (12 pp, 2.1 MB, About PDF)", "- PDF", "[30KB]"])
def test_link_text_loses_its_note_of_format_and_size(note):
    assert choose_title("", f"Flood plan {note}", "", "", "a.pdf") == "Flood plan"
