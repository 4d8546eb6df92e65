"""Many hosts side by side, each at the default pace of one request a second."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

from benchmarks.speed.bench import Bench, page_count
from benchmarks.speed.figures import Figure, Report
from benchmarks.speed.inside import inside

HOSTS, PAGES = 100, 30
FIRST_PAGE = 3  # after robots.txt, the sitemap and a made-up path


def measure(bench: Bench) -> Report:
    texts = [page["body"] for page in bench.real.all[: bench.scaled(PAGES, least=5)]]
    with ExitStack() as stack, bench.empty() as product:
        hosts = [stack.enter_context(_host(texts)) for _ in range(bench.scaled(HOSTS, least=4))]
        inside(product, "sites.crawl_all", [url for url, _ in hosts])
        deadline = time.monotonic() + 10 * len(texts) + 60
        while not all(len(texts) == sum(path[1:].isdigit() for _, path in log) for _, log in hosts):
            if time.monotonic() > deadline:
                raise RuntimeError("Some hosts' pages were not each fetched once.")
            time.sleep(0.5)
        indexed = page_count(product)
    arrivals = [sorted(moment for moment, _ in log) for _, log in hosts]
    moments = sorted(moment for one in arrivals for moment in one)
    # A host's first request waits for nothing, so only the later ones count.
    rate = (len(moments) - len(hosts)) / (moments[-1] - moments[0])
    gap = min(later - earlier for one in arrivals for earlier, later in pairwise(one))
    work = f"{len(hosts)} hosts against the politeness limit"
    yield Figure(work, "requests/s", [rate], [len(hosts)], at_least=0.9)
    start, end = max(one[FIRST_PAGE] for one in arrivals), min(one[-1] for one in arrivals)
    if end > start:
        steady = sum(start < moment <= end for moment in moments) / (end - start)
        yield Figure(f"{work}, once all are fetching pages", "requests/s", [steady], [len(hosts)])
    yield Figure(f"{work}, smallest gap on a host", "ms", [1000 * gap], [1000], at_least=1)
    yield f"Hosts: {len(moments):,} requests, timed as they arrived; {indexed:,} pages stored."


@contextmanager
def _host(texts: list[str]) -> Iterator[tuple[str, list[tuple[float, str]]]]:
    """Its address, and when it was asked for each path."""
    log: list[tuple[float, str]] = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_GET(self) -> None:
            log.append((time.monotonic(), self.path))
            body = replies.get(self.path, "").encode()
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", f"text/{'xml' if '.' in self.path else 'html'}")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        replies = {
            f"/{n}": f"<!doctype html><title>Page {n}</title><main>{escape(text)} {url}</main>"
            for n, text in enumerate(texts)
        }
        listed = "".join(f"<url><loc>{url}{path}</loc></url>" for path in replies)
        replies["/sitemap.xml"] = f"<urlset>{listed}</urlset>"
        replies["/"] = "<!doctype html><title>Home</title>"
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield url, log
        finally:
            server.shutdown()
