"""The settings that a service open to the public must have."""

import os
from collections.abc import Iterator
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

MIN_SECRET_KEY, MIN_TOKEN = 50, 16


def refuse_unsafe_settings(is_one_of_several: bool = False) -> None:
    if problems := list(_problems(is_one_of_several)):
        raise ImproperlyConfigured("\n".join(problems))


def _problems(is_one_of_several: bool) -> Iterator[str]:
    if len(settings.SECRET_KEY) < MIN_SECRET_KEY or len(set(settings.SECRET_KEY)) < 5:
        yield f"SEARCHGOV_SECRET_KEY must be {MIN_SECRET_KEY} or more random characters."
    if 0 < len(settings.METRICS_TOKEN) < MIN_TOKEN:
        yield f"SEARCHGOV_METRICS_TOKEN must be {MIN_TOKEN} or more random characters."
    if not settings.IS_HTTPS and urlsplit(settings.PUBLIC_URL).hostname in settings.LOOPBACK:
        return  # only this machine can reach it
    if not settings.IS_HTTPS:
        yield "SEARCHGOV_PUBLIC_URL must start with https://, or passwords travel in the clear."
    needed = {
        "EMAIL_URL": "invitations and reports would not be delivered",
        "SEARCHGOV_MAIL_FROM": "mail servers refuse mail from localhost",
    }
    if "MEILISEARCH_URL" in os.environ:
        needed["MEILISEARCH_KEY"] = "whoever reaches the engine could change results"
    if "DATABASE_URL" in os.environ and is_one_of_several:
        needed["SEARCHGOV_SECRET_KEY"] = "each machine would make its own, and refuse the others'"
    for name, otherwise in needed.items():
        if not os.environ.get(name):
            yield f"{name} is not set: {otherwise}."
    if not settings.RATE_LIMITS:
        yield "SEARCHGOV_RATE_LIMITS=off is for benchmarks on loopback."
    if settings.IS_HTTPS and settings.PROXY_COUNT < 1:
        yield "SEARCHGOV_PROXY_COUNT must be 1 or more, or all visitors share one rate limit."
    if any(network.prefixlen == 0 for network in settings.ALLOWED_NETWORKS):
        yield "SEARCHGOV_ALLOWED_NETWORKS opens every private address. Name the ranges needed."
