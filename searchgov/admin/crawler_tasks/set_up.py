"""Getting started: from a website's address to a search box. It can be left and taken up again."""

import re
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from indexing.crawl import control
from indexing.crawl.progress import progress
from indexing.crawl.rules import Rules
from indexing.models import Content, Crawl, Crawler, Page
from ranking.profile import profile_of
from ranking.request import MAX_QUERY_CHARACTERS, SearchRequest
from ranking.search import search
from searchgov.admin.crawler_tasks.set_up_forms import (
    AddressForm,
    ConfirmForm,
    LabelForm,
    admins_of,
)
from searchgov.admin.form_parts import posted
from searchgov.admin.tasks import TaskAdmin, admin_url
from searchgov.public.rows import unmarked
from searchgov.public.search_box import search_box_html
from searchgov.workflows.set_up import add_site, label_named
from tenants.access import visible
from tenants.addresses import address_of
from tenants.languages import language_name
from tenants.models import Role, SearchSite, Source, Type
from tenants.scoped_forms import scope_choices

STEPS = {
    "address": "Your website",
    "confirm": "What we found",
    "verify": "Prove it is yours",
    "label": "Source, Type and owner",
    "crawl": "First crawl",
    "finish": "Preview and search box",
}
PREVIEW_RESULTS = 5
STAND_IN = "stand_in_source"  # made only because a crawler needs one before the user has chosen


def start(screen: TaskAdmin, request: HttpRequest) -> HttpResponse:
    if "home" in request.POST:
        return _confirm(screen, request, ConfirmForm(request.POST))
    form = AddressForm(posted(request))
    if not form.is_valid():
        return _step(screen, request, "address", form=form)
    found = form.survey()
    crawlers = visible(Crawler.objects.prefetch_related("websites"), request.user)
    known = [crawler for crawler in crawlers if Rules(crawler).covers(found.home)]
    host = address_of(found.home).host.removeprefix("www.")
    initial = {"home": found.home, "follow_links": not found.sitemaps}
    initial |= {"name": host, "handle": _free_handle(host)}
    return _confirm(screen, request, ConfirmForm(initial=initial), found=found, known=known)


def _confirm(screen: TaskAdmin, request: HttpRequest, form: ConfirmForm, **context: Any) -> Any:
    scope_choices(form, request.user, Role.ADMIN)
    if form.is_valid():
        chosen = form.cleaned_data
        admins = admins_of(chosen["agency"])
        try:
            if not (owner := admins.filter(email=str(request.user)).first() or admins.first()):
                raise ValidationError("Invite an admin to this agency first: a crawler needs one.")
            earlier = list(chosen["agency"].source_set.all())
            _, crawler = add_site(
                url=chosen["home"],
                owner=owner,
                actor=request.user,
                **{name: chosen[name] for name in [*form.Meta.fields, "follow_links"]},
            )
            if crawler.source not in earlier:
                request.session[STAND_IN] = crawler.source_id
            return redirect(admin_url(crawler, "set_up"))
        except ValidationError as error:
            form.add_error(None, error)
    return _step(screen, request, "confirm", form=form, **context)


def set_up(screen: TaskAdmin, request: HttpRequest, crawler: Crawler) -> HttpResponse:
    """Whichever step this crawler has reached."""
    if not any(website.is_verified for website in crawler.websites.all()):
        return _step(screen, request, "verify", crawler)
    # A scheduled run that met no tag is not the first crawl.
    crawl = crawler.crawls.exclude(state=Crawl.State.FAILED, verified_urls=[]).first()
    if crawl is None:
        return _label(screen, request, crawler)
    site = _site_of(crawler)
    if crawl.is_running or not site or not crawler.pages.filter(status=Page.Status.INDEXED)[:1]:
        return _step(
            screen, request, "crawl", crawler, crawl=crawl, progress=progress(crawl), shown_on=site
        )
    query = request.GET.get("query", "")[:MAX_QUERY_CHARACTERS]
    context: dict[str, Any] = {"crawl": crawl, "shown_on": site, "query": query}
    context["html"] = search_box_html(site)
    pages = Content.objects.filter(page__crawler=crawler).exclude(language=site.language)
    counts = pages.values_list("language").annotate(count=Count("pk")).order_by("-count")
    context["left_out"] = [(code, language_name(code), count) for code, count in counts[:3]]
    return _step(screen, request, "finish", crawler, hits=_preview(site, query), **context)


def _label(screen: TaskAdmin, request: HttpRequest, crawler: Crawler) -> HttpResponse:
    form = LabelForm(posted(request), crawler)
    if form.is_valid():
        try:
            _label_and_start(crawler, form.cleaned_data, request.user)
            unused = crawler.agency.source_set.filter(crawlers=None, pages=None, keys=None)
            unused.filter(pk=request.session.pop(STAND_IN, None)).delete()
            return redirect(admin_url(crawler, "set_up"))
        except ValidationError as error:
            form.add_error(None, error)
    return _step(screen, request, "label", crawler, form=form)


@transaction.atomic
def _label_and_start(crawler: Crawler, chosen: dict[str, Any], actor: object) -> None:
    agency = crawler.agency
    crawler.source = label_named(Source, agency, chosen["source"])
    crawler.type = label_named(Type, agency, chosen["type"])
    crawler.owner = chosen["owner"]
    crawler.save()
    control.start(crawler, actor)


def _preview(site: SearchSite, query: str) -> list[list[str]]:
    if not query:
        return []
    hits = search(SearchRequest(profile_of(site), query, limit=PREVIEW_RESULTS)).hits
    return [[unmarked(hit.title), hit.url, unmarked(hit.snippet)] for hit in hits]


def _step(
    screen: TaskAdmin, request: HttpRequest, step: str, crawler: Any = None, **context: Any
) -> HttpResponse:
    context |= {"steps": STEPS, "step": step, "subtitle": STEPS[step]}
    return screen.show(request, f"start/{step}", "Set up search", crawler, **context)


def _site_of(crawler: Crawler) -> SearchSite | None:
    homes = [website.address for website in crawler.websites.all()]
    sites = [
        site
        for site in crawler.agency.sites.prefetch_related("domains")
        if any(one.address.covers(home) for one in site.domains.all() for home in homes)
    ]
    return max(sites, key=lambda site: site.handle == crawler.name, default=None)


def _free_handle(host: str) -> str:
    stem = re.sub(r"[^a-z0-9]+", "-", re.sub(r"\.[a-z]+$", "", host))[:28].strip("-")
    taken = set(SearchSite.objects.filter(handle__startswith=stem).values_list("handle", flat=True))
    handles = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 3))]
    return next(handle for handle in handles if handle not in taken and len(handle) > 1)
