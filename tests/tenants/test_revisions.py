from ranking.profile import site_profile
from tenants.models import Takedown
from tests.support import build


def test_a_profile_is_reused_until_a_setting_changes(site):
    first = site_profile("parks")
    assert site_profile("PARKS") is first
    site.domains.create(prefix="https://News.Example.gov/Local/")
    assert "news.example.gov/local" in map(str, site_profile("parks").domains)


def test_another_agencys_pages_renew_only_the_sites_that_cover_them(site, stranger):
    roads = build.crawler(stranger.memberships.get().agency)
    first = site_profile("parks")
    build.indexed(roads, {"https://roads.example.gov/a": {"title": "Tolls"}})
    assert site_profile("parks") is first
    build.indexed(roads, {"https://maps.www.example.gov/a": {"title": "Maps"}})
    assert site_profile("parks") is not first


def test_a_takedown_binds_its_agency_and_no_other(site, stranger):
    other = stranger.memberships.get().agency
    Takedown.objects.create(agency=other, url="www.example.gov/old", is_prefix=True, reason="Old")
    takedowns = site_profile("parks").takedowns
    assert takedowns.hiding("www.example.gov/Old/a", site.agency_id, other.pk)
    assert not takedowns.hiding("www.example.gov/old/a", site.agency_id)
    assert not takedowns.hiding("www.example.gov/older", other.pk)
