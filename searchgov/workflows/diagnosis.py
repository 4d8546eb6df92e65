"""Why a page is, or is not, showing. It tells an agency nothing of another's pages or reasons."""

from dataclasses import dataclass

from django.db.models import QuerySet

from indexing.crawl.rules import Rules
from indexing.fetch.robots import Robots
from indexing.models import Content, Crawler, Page, RobotsFile, Visit
from indexing.reasons import Refusal
from ranking.collapse import Collapsed
from ranking.pages import Candidate, read_candidates
from ranking.profile import Profile, agency_profile, profile_of
from ranking.scope import Scope
from searchgov.workflows.page_facts import Facts, page_facts
from searchgov.workflows.page_lookup import covering_crawler, find_page, likeliest_site
from tenants.addresses import Address, clean_url, origin_of, url_key
from tenants.languages import language_name
from tenants.models import Agency, SearchSite, Takedown
from tenants.takedowns import Takedowns

HISTORY = 20  # visits
MAX_COPIES = 1000

Answer = tuple[str, str]  # a stable code, and the sentence


@dataclass(frozen=True)
class Diagnosis:
    url: str
    code: str  # "showing", a crawl report's reason, or one of those named in this module
    sentence: str
    agency: Agency | None
    site: SearchSite | None = None  # the one that the answer is about
    page: Page | None = None  # the agency's own
    crawler: Crawler | None = None  # the agency's, that has the page or could fetch it
    takedown: Takedown | None = None  # the agency's own

    @property
    def is_showing(self) -> bool:
        return self.code == "showing"

    @property
    def content(self) -> Content | None:
        return getattr(self.page, "content", None)

    @property
    def facts(self) -> Facts:
        return page_facts(self.page) if self.page else []

    @property
    def history(self) -> list[Visit]:
        visits = self.page.visits if self.page else Visit.objects.none()
        return list(visits.exclude(visited_at=None).order_by("-pk")[:HISTORY])


def diagnose(
    url: str,
    agency: Agency | None = None,
    site: SearchSite | None = None,
    page: Page | None = None,
) -> Diagnosis:
    """For a site, or else for the agency's likeliest site. Raises ValidationError.

    An operator may name neither, and gets the answer for the agency that crawls the address.
    """
    url = clean_url(url)
    agency = site.agency if site else agency
    page = page or find_page(url, agency, site)
    url = page.url if page else url.partition("#")[0]
    crawler = page.crawler if page else covering_crawler(url, agency)
    if agency is None and (owned := page or crawler):
        agency = owned.agency
    if agency and not site:
        site = likeliest_site(agency, url, page)

    agency_id = agency.pk if agency else None
    takedown = Takedowns(Takedown.objects.all()).hiding(url_key(url), agency_id)
    if takedown:
        answer = "taken_down", _taken_down(takedown, agency)
    elif agency:
        profile = profile_of(site) if site else agency_profile(agency.pk)
        answer = _answer(url, profile, page, crawler)
    else:
        answer = _unknown(url, None)
    own_takedown = takedown if takedown and takedown.agency_id == agency_id else None
    return Diagnosis(url, *answer, agency, site, page, crawler, own_takedown)


def _answer(url: str, profile: Profile, page: Page | None, crawler: Crawler | None) -> Answer:
    site, content = profile.site, getattr(page, "content", None)
    language = site.language if site else content.language if content else ""
    scope, address = Scope(profile, language), Address.of_key(url_key(url))
    if site and not site.is_active:
        return "inactive_site", f"The search site {site} is inactive, so it shows nothing."
    for found in _findable(scope, _pages_at(url)):
        return _showing(found, scope, page)
    if site and (excluded := [one for one in profile.excluded if one.covers(address)]):
        return "left_out", f"The Domains of {site} leave out {excluded[0]}."
    is_record = page and not page.crawler_id
    if site and not is_record and not any(one.covers(address) for one in profile.domains):
        return "outside_domains", (
            f"It is outside the Domains of {site}: add {address.host}, or its folder, to them."
        )
    if page is None:
        return _unknown(url, crawler)
    if content:
        return _not_for_site(page, content, profile)
    if page.status == Page.Status.WAITING:
        return _unverified(url, page.crawler) or (
            "waiting",
            "We know of it, and will fetch it when a crawl reaches it.",
        )
    return page.reason, page.detail


def _pages_at(url: str) -> QuerySet[Page]:
    """Records at "/faq#fees" and "/faq#hours" share a key, but one says nothing of the other."""
    pages = Page.objects.filter(url_key=url_key(url))
    if fragment := url.partition("#")[2]:
        return pages.filter(url__endswith=f"#{fragment}")
    return pages.exclude(url__regex="#.")


def _findable(scope: Scope, rows: QuerySet) -> list[Candidate]:
    ids = list(rows.values_list("pk", flat=True)[:MAX_COPIES])
    return read_candidates(scope, ids, terms=False, labels=False)


def _showing(found: Candidate, scope: Scope, page: Page | None) -> Answer:
    results = Collapsed(scope.profile.agency.pk)
    results.add([found, *_findable(scope, Content.objects.filter(fingerprint=found.fingerprint))])
    if (shown := results.results[0][0]).url_key != found.url_key:
        return "duplicate", Refusal("duplicate", Page.objects.get(pk=shown.id).url).detail
    if scope.profile.site is None:
        return "no_site", "It is in the index, but your agency has no search site to show it."
    where = f"It is in the index, and searches on {scope.profile.site} can find it"
    if found.agency_id != scope.profile.agency.pk:
        return "showing", f"{where} through another agency's crawler."
    remark = page.detail if page and page.reason else ""
    return "showing", f"{where}. {remark}".strip()


def _not_for_site(page: Page, content: Content, profile: Profile) -> Answer:
    site = profile.site
    if site and content.language != site.language:
        return "other_language", (
            f"It is in {language_name(content.language)}, and {site} finds only pages in "
            f"{language_name(site.language)}."
        )
    if page.user_segment:
        return "restricted", "It is a record for one user segment, which the public cannot find."
    if page.is_preview and page.crawler_id not in profile.preview_crawlers:
        return "preview_only", (
            f"It comes from the preview crawler “{page.crawler}”, whose pages show only on the "
            "sites chosen in its settings."
        )
    return "other_source", f"Its Source is “{page.source}”, which {site} is not set to show."


def _unknown(url: str, crawler: Crawler | None) -> Answer:
    if crawler is None:
        host = Address.of_key(url_key(url)).host
        return "no_crawler", f"None of your crawlers covers it: add {host} to one as a website."
    if refusal := Rules(crawler).refusal(url):
        return refusal.reason, refusal.detail
    if unverified := _unverified(url, crawler):  # before robots.txt, which another agency read
        return unverified
    robots = RobotsFile.objects.filter(origin=origin_of(url)).first()
    if robots and not Robots(bytes(robots.body)).allows(url):
        return "robots", Refusal("robots", robots).detail
    ways = "no sitemap lists it" + " and no crawled page links to it" * crawler.follow_links
    if not crawler.crawls.exclude(finished_at=None).exists():
        ways = f"the crawler “{crawler}” has not finished its first crawl"
    return "never_discovered", f"We have never discovered it: {ways}."


def _unverified(url: str, crawler: Crawler | None) -> Answer | None:
    if not crawler:
        return None
    verified = [website for website in crawler.websites.all() if website.is_verified]
    if Rules(crawler, verified).covers(url):
        return None
    return "not_verified", f"The crawler “{crawler}” cannot fetch it until its website is verified."


def _taken_down(takedown: Takedown, agency: Agency | None) -> str:
    if agency and takedown.agency_id is None:
        return "An operator of this service took it down for every site."
    along = f", with all of {takedown.url}," * takedown.is_prefix
    return f"It was taken down{along} by {takedown.made_by}: {takedown.reason}"
