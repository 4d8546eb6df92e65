import pytest

from ranking.best_bets import matching
from ranking.profile import site_profile
from tenants.models import AuditEntry, BestBet
from tests.searchgov.federated.conftest import refusal

BETS = "/api/v2/guide/sites/parks/best_bets"
BET = {
    "title": "Permits",
    "url": "https://www.example.gov/permits",
    "description": "Apply online.",
    "keywords": ["kayak", "boat launch"],
    "links": [{"title": "Fees", "url": "https://www.example.gov/fees"}],
}


def shown(query):
    return [one.bet.title for one in matching(site_profile("parks"), query)]


def test_changes_act_on_the_next_search_and_are_audited(job, site):
    made = job.call("POST", BETS, {"best_bet": BET})
    bet = made.json()["best_bet"]
    path = f"{BETS}/{bet['id']}"
    assert (made.status_code, bet | BET, shown("kayak")) == (201, bet, ["Permits"])
    assert job.get(BETS)["best_bets"] == [bet]

    changed = job.call("PUT", path, {"best_bet": {"keywords": ["canoe"]}}).json()["best_bet"]
    assert changed == bet | {"keywords": ["canoe"]}
    assert (shown("kayak"), shown("canoe")) == ([], ["Permits"])
    assert (job.call("DELETE", path).status_code, shown("canoe")) == (204, [])
    assert AuditEntry.objects.filter(actor=f"API key {job.key}").count() == 3


@pytest.mark.parametrize(
    "fields",
    [
        {"url": "javascript:alert(1)"},
        {"links": [{"title": "Run", "url": "javascript:alert(1)"}]},
        {"starts_on": "2030-01-02", "ends_on": "2030-01-01"},
        {"keywords": [], "keywords_only": True},
        {"url": "https://www.example.gov/taken"},
    ],
)
def test_the_admins_rules_hold_here_too(job, site, fields):
    site.best_bets.create(title="First", url="https://www.example.gov/taken", description="x")
    assert refusal(job.call("POST", BETS, {"best_bet": BET | fields}))[0] == 422
    assert BestBet.objects.count() == 1
