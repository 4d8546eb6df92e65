from datetime import date

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from searchgov.workflows.best_bets_csv import cells
from searchgov.workflows.best_bets_csv.cells import COLUMNS, DateOrder
from searchgov.workflows.best_bets_csv.table import MAX_FILE_BYTES, MAX_ROWS, decode, read_table
from searchgov.workflows.best_bets_csv.transfer import export_lines, import_best_bets, plan_import
from tenants.models import AuditEntry
from tenants.spreadsheets import as_text
from tests.support import build

HEADER = "Title,URL,Description,StartDate,EndDate,Keywords,Match_Keywords_Only,Status\n"
ROW = 'Niño,https://a.gov/n,"Warm, wet",2027-03-01,2027-03-25,"rain, sea",1,0\n'
IMPORTED = ("Niño", "https://a.gov/n", "Warm, wet", date(2027, 3, 1), date(2027, 3, 25))


def stored(site):
    return list(site.best_bets.order_by("url").values_list(*COLUMNS))


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROW,
        ROW,
        "\ufeff" + (HEADER.upper() + ROW).replace("\n", "\r\n"),
        (HEADER + ROW).replace("\n", "\r"),
        "Best bets, March\n\n" + HEADER + ",,,\n" + ROW + ",,,,,,,\n",
        "sep=;\n"
        + HEADER.replace(",", ";")
        + "Niño;https://a.gov/n;Warm, wet;01.03.2027;25.03.2027;rain, sea;TRUE;FALSE;;",
        "Niño\thttps://a.gov/n\tWarm, wet\t3/1/27\t3/25/27 0:00\train, sea,, rain\tyes\tInactive",
        "Notes,Status, url ,Title,Description,Start date,End date,Keywords,Match keywords only\n"
        'x,0,a.gov/n,<b>Ni&ntilde;o</b>,"Warm,\nwet","March 1, 2027",25-Mar-27,"rain\nsea",y',
    ],
)
def test_files_as_spreadsheets_save_them_import_alike(site, text):
    import_best_bets(site, decode(text.encode()), "tester")
    assert stored(site) == [(*IMPORTED, "rain, sea", True, False)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",https://a.gov/,Text", "Title: This cannot be empty"),
        ("T,javascript:alert(1),Text", "URL: “javascript:alert(1)” is not a web address"),
        ("T,fees,Text", "not a whole web address"),
        ("T,HTTPS://A.GOV/N,Text", "Row 2 has the same URL"),
        ("T" * 256 + ",https://a.gov/,Text", "at most 255 characters"),
        ("T,https://a.gov/,Text,01/02/2027", "could be January 2 or February 1"),
        ("T,https://a.gov/,Text,March 2027", "is not a date"),
        ("T,https://a.gov/,Text,46388", "is not a date"),
        ("T,https://a.gov/,Text,2027-02-02,2027-02-01", "EndDate: The last day is before"),
        ("T,https://a.gov/,Text,,,,,paused", "Status: “paused” is not clear"),
        ("T,https://a.gov/,Text,,,one,two,three,1,1", "more cells than columns"),
        ('T,https://a.gov/,"Text\nU,https://a.gov/u,Text', "quotation mark"),
        (f"T,https://a.gov/,{'x' * (cells.MAX_CELL_CHARACTERS + 1)}", "over 20,000"),
        (f"T,https://a.gov/,{'<' * 60}{'a>' * 60}", "HTML that we cannot read"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(site, row, cause):
    with pytest.raises(ValidationError) as refusal:
        import_best_bets(site, HEADER + ROW + row, "tester")
    (message,) = refusal.value.messages
    assert message.startswith("Row 3")
    assert cause in message
    assert not stored(site)


def test_an_unclear_date_is_read_in_the_order_chosen(site):
    import_best_bets(site, "T,https://a.gov/,Text,01/02/2027,2027-03-04", "", DateOrder.DAY_FIRST)
    assert stored(site)[0][3:5] == (date(2027, 2, 1), date(2027, 3, 4))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_with_the_cure(encoding):
    with pytest.raises(ValidationError, match="CSV UTF-8"):
        decode((HEADER + ROW).encode(encoding))


def test_a_file_past_a_limit_is_refused():
    assert len(read_table(ROW * MAX_ROWS).rows) == MAX_ROWS
    with pytest.raises(ValidationError, match="2,000 rows"):
        read_table(ROW * (MAX_ROWS + 1))
    with pytest.raises(ValidationError, match="Split it"):
        decode(b"x" * (MAX_FILE_BYTES + 1))


def test_a_known_url_is_updated_and_keeps_what_the_file_does_not_say(site):
    bet = site.best_bets.create(title="Old", url="https://a.gov/N", description="D", keywords="k")
    bet.links.create(title="More", url="https://a.gov/more")
    site.best_bets.create(title="Other", url="https://a.gov/other", description="D")
    import_best_bets(site, "Title,URL,Description\nNew,https://a.gov/n,D", "tester")
    bet.refresh_from_db()
    assert (bet.title, bet.keywords, bet.links.count()) == ("New", "k", 1)
    assert site.best_bets.count() == 2
    assert "0 new, 1 changed" in AuditEntry.objects.get().change


def test_an_export_imports_as_it_was(agency, site):
    awkward = ["=SUM(A1)", "'=quoted", "-5 °F; cold", 'Use "<b>" tags', "R&D &amp; a&copy", "00501"]
    for number, text in enumerate(awkward):
        url = f"https://a.gov/{number}?a=1,2;3&copy=4"
        site.best_bets.create(title=text, url=url, description=text, keywords=text)
    exported = decode(b"".join(export_lines(site)))
    assert "\n=" not in exported
    assert plan_import(site, exported).summary == "0 new, 0 changed, 6 unchanged"
    other = build.site(agency, "other")
    import_best_bets(other, exported, "tester")
    assert stored(other) == stored(site)


@given(st.lists(st.sampled_from([*"<>&;'\"=+-@ #añ/", "amp", "&lt;", "<b>", "&#39;", "<!--"])))
def test_any_text_survives_a_cell(pieces):
    text = "".join(pieces).strip()
    assert cells.read_text(as_text(cells.write_text(text))) == text


@given(
    st.dates(date(2001, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d 00:00", "%d/%m/%Y", "%m/%d/%y", "%d %B %Y", "%d-%b-%y"]),
)
def test_a_date_is_read_rightly_or_refused_as_unclear(day, spelling):
    try:
        assert cells.read_date(day.strftime(spelling), None) == day
    except ValidationError as refusal:
        assert "could be" in refusal.message
        assert spelling in ("%d/%m/%Y", "%m/%d/%y")


def test_a_file_with_no_header_keeps_what_it_has_no_column_for(site):
    url = "https://a.gov/pay"
    site.best_bets.create(title="Pay", url=url, description="D", keywords="fee", is_active=False)
    import_best_bets(site, f"Pay now,{url},D", "tester")
    bet = site.best_bets.get()
    assert (bet.title, bet.keywords, bet.is_active) == ("Pay now", "fee", False)


def test_a_best_bet_with_more_keywords_than_a_cell_takes_stops_no_export_or_import(site):
    keywords = ", ".join(f"a long keyword, as the API allows {n}" for n in range(1000))
    site.best_bets.create(title="T", url="https://a.gov/", description="D", keywords=keywords)
    assert keywords in b"".join(export_lines(site)).decode()
    import_best_bets(site, "Title,URL,Description\nNew,https://a.gov/,D", "tester")
    assert site.best_bets.values_list("title", "keywords").get() == ("New", keywords)
