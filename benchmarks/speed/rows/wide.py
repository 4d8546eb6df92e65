"""Every other door, on the big site. These have no peer: look for the slowest."""

import time
from functools import partial
from itertools import islice

import requests

from benchmarks.harness import Product
from benchmarks.speed.bench import Bench, Install
from benchmarks.speed.figures import Figure, Report, p95
from benchmarks.speed.inside import inside
from benchmarks.speed.load import Target, request
from benchmarks.speed.usage import wall_seconds

GUIDE = "/api/v2/guide"
LOGGED_SEARCHES = 5_000_000
RECORDS = 1000


def measure(bench: Bench) -> Report:
    with bench.filled(bench.pages, disposable=True) as install:
        product = install.product
        key = product.command("create_key", "--agency", "big").strip()
        bench.warm(install.api())
        yield from _searches(bench, install, key)
        yield from _admin(bench, product)
        for command in ("help", "status"):
            seconds = [wall_seconds(partial(product.command, command)) for _ in range(bench.rounds)]
            yield Figure(f"`searchgov {command}`", "s", seconds)
        yield Figure(
            "`rebuild_index`", "s", [wall_seconds(lambda: product.command("rebuild_index"))]
        )
        yield from _bulk_push(bench, product, key)  # last, as it leaves pages to be embedded
    started = time.perf_counter()
    with bench.empty():
        yield Figure("`up` on an empty data folder", "s", [time.perf_counter() - started])


def _searches(bench: Bench, install: Install, key: str) -> Report:
    url, api, english = install.product.url, install.api(), {"filter[locales]": "en-us"}
    targets = {
        "Results page": Target(url, lambda q: request("/search", affiliate="big", query=q)),
        "Type-ahead": Target(url, lambda q: request("/sayt", name="big", q=q[: 2 + len(q) // 3])),
        "API with facets": install.api(include_facets="true"),
        "API, newest first": install.api(sort_by="date"),
        "API, a phrase": Target(url, lambda q: api.request_for(f'"{q}"')),
        "API, misspelt": Target(url, lambda q: api.request_for(q[0] + q[2] + q[1] + q[3:])),
        "API at offset 900": install.api(offset=900),
        "Unified search": Target(
            url, lambda q: request(f"{GUIDE}/search", key=key, query=q, **english)
        ),
    }
    queries = iter(bench.keywords())
    for work, target in targets.items():
        first = max(target.times([*islice(queries, 8)], clients=4))
        times = target.times([*islice(queries, bench.scaled(60, least=5))])
        yield Figure(f"{work}, median (p95 {p95(times):.0f}, cold {first:.0f})", "ms", times)


def _admin(bench: Bench, product: Product) -> Report:
    searches = bench.scaled(LOGGED_SEARCHES)
    screens = inside(product, "history.add_history", searches)
    with requests.Session() as browser:
        browser.trust_env = False
        browser.get(product.command("login_link", "big@example.gov").strip()).raise_for_status()
        for name, path in screens.items():
            get = partial(browser.get, product.url + path, allow_redirects=False)
            if (status := get().status_code) == 200:
                times = [1000 * wall_seconds(get) for _ in range(bench.rounds)]
                yield Figure(f"Admin: {name}", "ms", times)
            else:
                yield f"Admin: {name} answers {status} to an agency's admin, and was not timed."
    yield f"Admin: with {searches:,} logged searches and a crawl of {bench.pages:,} addresses."


def _bulk_push(bench: Bench, product: Product, key: str) -> Report:
    with requests.Session() as client:
        client.trust_env, client.headers["Authorization"] = False, f"Bearer {key}"

        def post(path: str, **body: object) -> dict:
            reply = client.post(f"{product.url}{GUIDE}/external_content/{path}", json=body)
            reply.raise_for_status()
            return reply.json()

        shared = {"locale": "en-us"} | {
            f"{label}_id": post(f"{label}s", **{label: {"name": "Pushed"}})[label]["id"]
            for label in ("source", "type")
        }
        records = [
            {"external_id": page.url, "url": page.url, "title": page.title, "body": page.body}
            | shared
            for page in bench.real.big_site(bench.scaled(RECORDS))
        ]
        started = time.perf_counter()
        results = post("records/bulk", records=records)["results"]
        seconds = time.perf_counter() - started
    created = sum(result["status"] == "created" for result in results)
    yield Figure(f"Bulk push of {created:,} records, to the reply", "s", [seconds])
