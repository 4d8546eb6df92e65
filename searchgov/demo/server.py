"""The website of a fictional agency, for the demo to crawl."""

import hashlib
import mimetypes
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

SITE = Path(__file__).parent / "site"
STATIC_FILES = ("robots.txt", "sitemap.xml", "style.css", "files/trail-safety-guide.pdf")


def serve(port: int, head: str) -> ThreadingHTTPServer:
    """Serve the site on loopback from a daemon thread, with `head` in the home page's head."""
    files = {f"/{name}": (SITE / name).read_bytes() for name in STATIC_FILES} | _pages(head)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            path = urlsplit(self.path).path
            if path not in files:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            etag = f'"{hashlib.sha256(files[path]).hexdigest()[:16]}"'
            unchanged = self.headers["If-None-Match"] == etag
            self.send_response(HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK)
            self.send_header("ETag", etag)
            self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "text/html")
            self.send_header("Content-Length", str(len(files[path])))
            self.end_headers()
            if self.command == "GET" and not unchanged:
                self.wfile.write(files[path])

        do_HEAD = do_GET

        def log_message(self, format: str, *args: object) -> None:
            """Keep requests out of the terminal that shows the demo's addresses."""

    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def _pages(home_head: str) -> dict[str, bytes]:
    """Each page by its path. A page's file holds its meta tags, then its content from <h1> on."""
    layout = Template((SITE / "layout.html").read_text(encoding="utf-8"))
    pages = {}
    for file in (SITE / "pages").rglob("*.html"):
        path = "/" + file.relative_to(SITE / "pages").with_suffix("").as_posix()
        path = path.removesuffix("index")
        head, heading, rest = file.read_text(encoding="utf-8").partition("<h1>")
        pages[path] = layout.substitute(
            language="es" if path.startswith("/es/") else "en",
            title=rest.partition("</h1>")[0],
            head=head + home_head if path == "/" else head,
            content=heading + rest,
        ).encode()
    return pages
