"""Every reason that a report can give: a stable code, a short label, and what to do about it."""

from typing import NamedTuple


class Reason(NamedTuple):
    label: str
    detail: str  # `{}` stands for the particulars


RETRY = "We will try again; a page that is already in the results stays there."
FINDABLE = "It can be found by its title, description and link text."

REASONS = {
    # In the index, with a remark.
    "duplicate": Reason(
        "Duplicate", "It has the same title and text as {}, so searches show only one of them."
    ),
    "no_text": Reason("No text", f"We found no text in it, as with a scan or a form. {FINDABLE}"),
    "needs_javascript": Reason(
        "Built by JavaScript",
        f"Its text is added by JavaScript, which we do not run. {FINDABLE} "
        "Put the text in the HTML to have all of it searched.",
    ),
    "too_large": Reason(
        "Too large", f"It is too large to read whole. {FINDABLE} Split it to have it all searched."
    ),
    "locked": Reason("Locked", f"It needs a password. {FINDABLE} Publish an unlocked copy."),
    "unreadable": Reason("Unreadable", f"It is damaged. {FINDABLE} Try saving it again."),
    # Left out, on the page's own evidence or by a rule.
    "not_found": Reason(
        "Not found",
        "The page does not exist: the server answered {}. Restore it, redirect it, or remove "
        "the links and sitemap entries that point to it.",
    ),
    "soft_404": Reason(
        "Not-found page",
        "It shows your site's not-found page, although the server calls it a success. "
        "Fix the links to it, and have the server answer 404.",
    ),
    "noindex": Reason(
        "Marked noindex",
        "Its robots meta tag or X-Robots-Tag header says noindex. Remove that to have it found.",
    ),
    "robots": Reason(
        "Blocked by robots.txt", "{} forbids it. Allow it there for the user agent searchgov."
    ),
    "redirected": Reason("Redirects", "It redirects to {}, which is crawled in its place."),
    "redirected_away": Reason(
        "Redirects off the site",
        "It redirects to {}, which is outside this crawler's verified websites. "
        "If that website is yours, add it to the crawler.",
    ),
    "left_sitemap": Reason(
        "Left the sitemap", "Your sitemaps no longer list it. List it again to have it found."
    ),
    "out_of_scope": Reason(
        "Outside the verified websites",
        "It is outside this crawler's verified websites. If it is yours, add its website to "
        "the crawler.",
    ),
    "not_allowed": Reason(
        "Outside “crawl only”", "It is outside the hosts and folders under “crawl only”."
    ),
    "denied": Reason("Matches “never crawl”", "It matches the “never crawl” pattern {}."),
    "too_deep": Reason(
        "Past the depth limit", "It is more than {} links from a start page. Raise the limit."
    ),
    "parameters": Reason(
        "Has dropped parameters", "“Parameters in links” now drops some of its parameters."
    ),
    "trap": Reason(
        "Endless links",
        "Links like {} seem to go on for ever, as in a calendar or a set of filters, so we stopped "
        "following them. List any that matter in a sitemap.",
    ),
    "unsupported_type": Reason("Not a page or document", "It is a kind of file ({}) with no text."),
    # Not fetched. None of these removes a page.
    "not_verified": Reason("Not verified", "Its website could not be verified on this run."),
    "forbidden": Reason(
        "Access refused",
        "The server refused us with {}. If the page is public, have your firewall allow our "
        "crawler.",
    ),
    "busy": Reason("Server busy", f"The server answered {{}}, so we slowed down. {RETRY}"),
    "server_error": Reason("Server error", f"The server answered {{}}. {RETRY}"),
    "http_error": Reason("Unexpected answer", "The server answered {}. Check it in a browser."),
    "timeout": Reason("Timed out", f"The server did not finish answering in time. {RETRY}"),
    "unreachable": Reason("No connection", f"The connection to {{}} failed. {RETRY}"),
    "unknown_host": Reason("Unknown host", "DNS does not know {}. Check its spelling."),
    "certificate": Reason(
        "Certificate problem",
        "We could not make a secure connection to {}. Check that its certificate is current, "
        "names this host and includes its intermediate certificates.",
    ),
    "private_address": Reason(
        "Not a public address",
        "{} is not on the public internet. An operator can admit its network with "
        "SEARCHGOV_ALLOWED_NETWORKS.",
    ),
    "robots_unreachable": Reason(
        "robots.txt unavailable", "We fetch nothing until robots.txt can be read or gives 404. {}"
    ),
    "bad_redirect": Reason(
        "Broken redirect", "Its redirects loop, go on too long or name no web address. Fix them."
    ),
    "host_unavailable": Reason(
        "Server down", f"The server kept failing, so we left it alone for this run. {RETRY}"
    ),
    "not_a_sitemap": Reason("Not a sitemap", "{}"),
    "internal_error": Reason("Our fault", f"Reading it failed on our side. {RETRY}"),
    "cancelled": Reason("Cancelled", "The run ended before its turn."),
    # Changes that were not made.
    "held": Reason("Held", "This change waits for approval; the old result still shows. {}"),
    "kept": Reason("Change not made", "This change was not approved; the old result stays. {}"),
}


def label(reason: str) -> str:
    return REASONS[reason].label if reason else ""


def detail(reason: str, particulars: object = "") -> str:
    return REASONS[reason].detail.format(particulars) if reason else ""


class Refusal(Exception):
    """Why an address gives us nothing to index."""

    def __init__(self, reason: str, particulars: object = "", http_status: int | None = None):
        self.reason, self.http_status = reason, http_status
        self.particulars = str(particulars)
        self.detail = detail(reason, particulars)
        super().__init__(self.detail)
