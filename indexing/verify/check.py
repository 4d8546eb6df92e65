"""Looking for a crawler's tag on a website."""

from functools import partial

from django.utils import timezone

from indexing.fetch.challenge import refuse_challenge
from indexing.fetch.fetcher import Fetcher, fetcher_for_staff
from indexing.models import Website
from indexing.reasons import Refusal
from indexing.verify.tag import find_tags
from tenants.addresses import address_of, origin_of


def is_own_host(website: Website, url: str) -> bool:
    return address_of(url).host in (website.address.host, f"www.{website.address.host}")


def tag_problem(fetcher: Fetcher, website: Website) -> str:
    """What we saw in place of the tag, or "" if it is there. Raises Refusal if we saw nothing."""
    if not website.address.path:
        return _problem_at(fetcher, website, website.url)
    # The host's home page proves its folders too, so a folder has two chances.
    host_home = f"{origin_of(website.url)}/"
    try:
        problem = _problem_at(fetcher, website, website.url)
    except Refusal:
        if _has_tag(fetcher, website, host_home):
            return ""
        raise
    return "" if not problem or _has_tag(fetcher, website, host_home) else problem


def refusal_problem(home: str, refusal: Refusal) -> str:
    if refusal.reason == "redirected_away":
        return (
            f"{home} redirects to {refusal.particulars}, and a tag there would not prove "
            "it. If that is your website's real address, use it as the crawler's home page."
        )
    return f"We could not read {home}. {refusal.detail}"


def note_result(website: Website, problem: str) -> None:
    website.problem, website.verified_at = problem, None if problem else timezone.now()
    rows = Website.objects.filter(pk=website.pk, url=website.url)
    rows.update(problem=problem, verified_at=website.verified_at)


def verify_now(website: Website) -> bool:
    """For "Verify now". When it fails, `website.problem` says what we saw."""
    try:
        with fetcher_for_staff(partial(is_own_host, website), website.crawler.delay) as fetcher:
            problem = "" if website.is_vouched else tag_problem(fetcher, website)
    except Refusal as refusal:
        problem = refusal_problem(website.url, refusal)
    note_result(website, problem)
    return not problem


def _has_tag(fetcher: Fetcher, website: Website, url: str) -> bool:
    try:
        return not _problem_at(fetcher, website, url)
    except Refusal:
        return False


def _problem_at(fetcher: Fetcher, website: Website, url: str) -> str:
    home = address_of(url)
    # A redirect out of the folder or to another host leads to a page that others may write.
    reply = fetcher.follow(
        url, lambda to: is_own_host(website, to) and home.covers_path(address_of(to))
    )
    tags = find_tags(reply.body, reply.headers.get("content-type", ""))
    if website.crawler.token in tags.in_head:
        return ""
    if website.crawler.token in tags.in_body:
        return f"The tag is in the <body> of {reply.url}. Move it into the <head>."
    if tags.in_head:
        return (
            f"The <head> of {reply.url} has a verification tag, but not this crawler's. "
            "Add this one beside it."
        )
    refuse_challenge(reply)
    return f"We read {reply.url} and found no verification tag in its <head>."
