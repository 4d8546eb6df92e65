"""A website on loopback whose replies a test can change, and which logs what it was asked."""

import threading
import time
import zlib
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/html; charset=utf-8"})


class Request(NamedTuple):
    at: float
    path: str
    status: int
    headers: dict


def page(title, body="", head="", links=(), lang="en"):
    anchors = "".join(f'<a href="{escape(link)}">more</a>' for link in links)
    return Reply(
        f'<!doctype html><html lang="{lang}"><head><title>{escape(title)}</title>{head}</head>'
        f"<body><nav>{anchors}</nav><main>{body or f'All about {escape(title)}.'}</main></body>"
    )


def sitemap(paths, lastmod=""):
    stamp = lastmod and f"<lastmod>{lastmod}</lastmod>"
    urls = "".join(f"<url><loc>{escape(path)}</loc>{stamp}</url>" for path in paths)
    return Reply(f"<urlset>{urls}</urlset>", headers={"Content-Type": "application/xml"})


def index_of(*paths):
    entries = "".join(f"<sitemap><loc>{path}</loc></sitemap>" for path in paths)
    return Reply(f"<sitemapindex>{entries}</sitemapindex>")


def redirect(to, status=301):
    return Reply(status=status, headers={"Location": to})


class WebServer(ThreadingHTTPServer):
    """`replies` maps a path to a Reply, or to a function of the request handler that returns
    one (or None, having written its own). The path "*" answers for all others."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, replies, validators=True):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.validators, self.log = replies, validators, []
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def paths(self):
        return [request.path for request in self.log]

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass  # the crawler hangs up on purpose


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        arrived, replies = time.monotonic(), self.server.replies
        reply = replies.get(self.path) or replies.get("*") or Reply("Not found", 404)
        if callable(reply) and (reply := reply(self)) is None:
            self.close_connection = True
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        status, headers = reply.status, dict(reply.headers)
        if status == 200 and self.server.validators:
            headers["ETag"] = f'"{zlib.crc32(body)}"'
            if self.headers["If-None-Match"] == headers["ETag"]:
                status, body = 304, b""
        self.server.log.append(Request(arrived, self.path, status, dict(self.headers)))
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass
