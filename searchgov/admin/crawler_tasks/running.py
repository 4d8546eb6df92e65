"""A crawler at a glance, and the buttons that verify, start and stop it."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse

from indexing.crawl import control
from indexing.crawl.progress import progress
from indexing.models import Crawl, Crawler, Page
from indexing.verify.check import verify_now
from searchgov.admin.tasks import TaskAdmin, admin_url, button
from tenants.access import is_operator

RECENT_CRAWLS = 5


def overview(screen: TaskAdmin, request: HttpRequest, crawler: Crawler) -> HttpResponse:
    counts = dict(crawler.pages.values_list("status").annotate(Count("crawler")))
    running = crawler.crawls.filter(state__in=Crawl.RUNNING).first()
    return screen.show(
        request,
        "crawler/overview",
        f"Crawler: {crawler}",
        crawler,
        running=running,
        progress=running and progress(running),
        held=crawler.crawls.filter(state=Crawl.State.HELD),
        crawls=crawler.crawls.all()[:RECENT_CRAWLS],
        counts=[(status, counts[status]) for status in Page.Status if status in counts],
    )


@button
def verify(screen: TaskAdmin, request: HttpRequest, crawler: Crawler) -> str:
    check_websites(request, crawler)
    return _back_to_set_up(request, crawler)


def check_websites(request: HttpRequest, crawler: Crawler) -> None:
    for website in crawler.websites.all():
        if verify_now(website):
            messages.success(request, f"Verified: {website}")
        else:
            messages.error(request, f"Not verified. {website.problem}")


@button
def vouch(screen: TaskAdmin, request: HttpRequest, crawler: Crawler) -> str:
    if not is_operator(request.user):
        raise PermissionDenied
    # By address, so that the operator's word covers what they saw and not a later edit.
    for website in crawler.websites.filter(url=request.POST.get("website", "").replace("\0", "")):
        control.vouch(website, request.user)
        messages.success(request, f"You vouched for {website}, so it needs no tag.")
    return _back_to_set_up(request, crawler)


def _back_to_set_up(request: HttpRequest, crawler: Crawler) -> str:
    return admin_url(crawler, "set_up") if "in_set_up" in request.POST else ""


@button
def crawl_now(screen: TaskAdmin, request: HttpRequest, crawler: Crawler) -> str:
    crawl = control.start(crawler, request.user, everything="everything" in request.POST)
    return _back_to_set_up(request, crawler) or admin_url(crawl, "change")


@button
def pause(screen: TaskAdmin, request: HttpRequest, crawler: Crawler) -> None:
    control.pause(crawler, request.user)
    messages.success(request, "Paused. Its pages stay in the results.")


@button
def resume(screen: TaskAdmin, request: HttpRequest, crawler: Crawler) -> None:
    control.resume(crawler, request.user)
    messages.success(request, "Resumed.")


@button
def cancel(screen: TaskAdmin, request: HttpRequest, crawler: Crawler) -> None:
    if control.cancel(crawler, request.user):
        messages.success(request, "The crawl was cancelled. What it indexed stays in the results.")
    else:
        messages.info(request, "No crawl was under way.")
