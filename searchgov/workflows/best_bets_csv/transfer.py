"""Importing and exporting a site's best bets. A row's URL says which best bet it is."""

import copy
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from searchgov.workflows.best_bets_csv import cells
from searchgov.workflows.best_bets_csv.cells import COLUMNS, DateOrder
from searchgov.workflows.best_bets_csv.table import REQUIRED, read_table
from tenants import revisions
from tenants.addresses import clean_url
from tenants.models import AuditEntry, BestBet, SearchSite
from tenants.spreadsheets import csv_lines


@dataclass
class Row:
    number: int
    best_bet: BestBet
    change: str = ""  # "new", "changed" or "unchanged"
    errors: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Plan:
    rows: list[Row]
    ignored_columns: list[str]

    @property
    def errors(self) -> list[str]:
        return [f"Row {row.number}: {error}" for row in self.rows for error in row.errors]

    @property
    def summary(self) -> str:
        counts = Counter(row.change for row in self.rows)
        return ", ".join(f"{counts[one]:,} {one}" for one in ("new", "changed", "unchanged"))


def export_lines(site: SearchSite) -> Iterator[bytes]:
    return csv_lines(list(COLUMNS.values()), map(_cells_of, site.best_bets.all()))


def _cells_of(bet: BestBet) -> list[object]:
    return [
        cells.write_text(bet.title),
        bet.url,
        cells.write_text(bet.description),
        bet.starts_on,
        bet.ends_on,
        cells.write_text(", ".join(bet.keyword_list)),
        int(bet.keywords_only),
        int(bet.is_active),
    ]


def plan_import(site: SearchSite, text: str, order: DateOrder | None = None) -> Plan:
    """What importing would do. Raises ValidationError if the file as a whole is unusable."""
    table = read_table(text)
    named = {
        # Spreadsheets leave out a row's last cells when they are empty.
        number: dict.fromkeys(table.fields, "") | dict(zip(table.fields, row, strict=False))
        for number, row in table.rows.items()
    }
    order = order or cells.shown_order(
        row.get(name, "") for row in named.values() for name in ("starts_on", "ends_on")
    )
    known = {bet.url.lower(): bet for bet in site.best_bets.all()}
    first_rows: dict[str, int] = {}
    rows = []
    for number, row_cells in named.items():
        values, errors = _values(row_cells, order)
        url = values.get("url", "").lower()
        row = Row(number, copy.copy(known.get(url)) or BestBet(site=site), errors=errors)
        if any(table.rows[number][len(table.fields) :]):
            row.errors = ["There are more cells than columns. Put text with commas in quotes."]
        elif url and first_rows.setdefault(url, number) != number:
            row.errors.append(f"Row {first_rows[url]} has the same URL.")
        if not row.errors:
            _fill(row, values)
        rows.append(row)
    return Plan(rows, table.ignored)


def _values(row: dict[Any, str], order: DateOrder | None) -> tuple[dict[str, Any], list[str]]:
    """A column that the file lacks gives no value, so a known best bet keeps what it has."""
    values, errors = {}, []
    for name in filter(None, row):
        try:
            values[name] = _value(name, row[name], order)
        except ValidationError as error:
            errors.append(f"{COLUMNS[name]}: {error.messages[0]}")
    return values, errors


def _value(name: str, cell: str, order: DateOrder | None) -> Any:
    if name in REQUIRED and not cell:
        raise ValidationError("This cannot be empty.")
    if len(cell) > cells.MAX_CELL_CHARACTERS:
        raise ValidationError(f"This is over {cells.MAX_CELL_CHARACTERS:,} characters.")
    match name:
        case "url":
            if not set(".:") & set(cell):  # one word is a host name too, but not a likely one
                raise ValidationError(f"“{cell[:100]}” is not a whole web address.")
            return clean_url(cell)
        case "starts_on" | "ends_on":
            return cells.read_date(cell, order)
        case "keywords":
            return cells.read_keywords(cell)
        case "keywords_only" | "is_active":
            return cells.read_flag(cell, blank=name == "is_active")
    return cells.read_text(cell)


def _fill(row: Row, values: dict[str, Any]) -> None:
    bet = row.best_bet
    before = _cells_of(bet)
    for name, value in values.items():
        setattr(bet, name, value)
    bet.keywords_only &= bool(bet.keywords)  # as on Search.gov
    row.change = "new" if not bet.pk else "unchanged" if _cells_of(bet) == before else "changed"
    try:
        bet.full_clean(exclude=["site"], validate_unique=False, validate_constraints=False)
    except ValidationError as error:
        row.errors = [f"{COLUMNS[name]}: {said[0]}" for name, said in error.message_dict.items()]


@transaction.atomic
def import_best_bets(
    site: SearchSite, text: str, actor: object, order: DateOrder | None = None
) -> Plan:
    """Add and update best bets, all or none. Those that the file does not name are kept."""
    revisions.renew([site.agency_id])  # first, as its lock keeps two imports apart
    plan = plan_import(site, text, order)
    if plan.errors:
        raise ValidationError(plan.errors)
    BestBet.objects.bulk_create(
        [row.best_bet for row in plan.rows if row.change != "unchanged"],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=list(COLUMNS),
    )
    AuditEntry.record(actor, site, f"Imported best bets: {plan.summary}.")
    return plan
