"""A short way to the public views."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import resolve

from searchgov.public.urls import urlpatterns

Handler = Callable[[HttpRequest], HttpResponse]


def public_shortcut(get_response: Handler) -> Handler:
    """Skips the middleware below it, so that a search reads no session and sets no cookie.

    As on Search.gov, letter case and a slash at the end make no difference to these paths.
    """
    matches = {path: resolve(path) for path in (f"/{url.pattern}" for url in urlpatterns)}

    def middleware(request: HttpRequest) -> HttpResponse:
        match = matches.get(request.path_info.lower().rstrip("/"))
        if match is None:
            return get_response(request)
        request.resolver_match = match
        if request.encoding:
            request.encoding = "utf-8"  # a caller may name a codec that cannot decode text
        reply = match.func(request, **match.kwargs)
        reply["Content-Length"] = len(reply.content)  # or the server sends it in several writes
        return reply

    return middleware
