"""Recognising the page that a firewall shows in place of the one that we asked for."""

from indexing.extract.extracted import Download, Extracted
from indexing.extract.html import extract_html
from indexing.fetch.http import Reply
from indexing.reasons import Refusal


def is_challenge(found: Extracted) -> bool:
    return found.noindex and found.problem == "needs_javascript" and not found.body


def refuse_challenge(reply: Reply) -> None:
    if is_challenge(extract_html(Download(url=reply.url, body=reply.body, headers=reply.headers))):
        raise Refusal("forbidden", "a firewall's challenge page", reply.status)
