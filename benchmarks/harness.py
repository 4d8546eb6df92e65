"""Starts what a benchmark measures, all on loopback: the product, a website and OpenSearch."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, run
from typing import Any

import psutil
import requests

from searchgov.embedded import programs
from searchgov.embedded.data_folder import DataFolder
from searchgov.embedded.stores import answers
from searchgov.embedded.supervisor import Service, Supervisor, free_port

# Test data made by others, and the script that serves it as websites, lie beside the project.
SHARED = Path("../shared").resolve()
SEARCHGOV = [sys.executable, "-m", "searchgov"]

programs.PACKAGES["opensearch"] = ["opensearch=3.5"]
http = requests.Session()
http.trust_env = False  # No proxy stands between us and loopback.


@dataclass(frozen=True)
class Product:
    """A running `searchgov up`, measured only through its commands and its public API."""

    url: str
    environment: dict[str, str]
    process: psutil.Process

    def command(self, *arguments: str) -> str:
        env = os.environ | self.environment
        return run([*SEARCHGOV, *arguments], env=env, stdout=PIPE, text=True, check=True).stdout

    def call(self, module: str, function: str, *arguments: Any) -> Any:
        """Run a function in a process that has the product's database. It must return JSON."""
        code = f"from {module} import {function} as f; import json"
        code += f"; print(json.dumps(f(*{arguments!r})))"
        return json.loads(self.command("shell", "--no-imports", "--command", code))

    def add_site(self, handle: str, url: str, *options: str, agency: str = "") -> dict[str, str]:
        """Loopback is not a public address, so only an agency's own sites find its pages."""
        owner = ["--agency", agency or handle, "--owner", f"{handle}@example.gov"]
        trusted = ["--vouch", "--delay", "0", "--json"]
        return json.loads(self.command("add_site", handle, url, *owner, *trusted, *options))

    def search(self, site: dict[str, str], query: str, **parameters: Any) -> dict[str, Any]:
        parameters |= {"affiliate": site["handle"], "access_key": site["access_key"]}
        reply = http.get(f"{self.url}/api/v2/search/i14y", params={"query": query, **parameters})
        reply.raise_for_status()
        return reply.json()["web"]


@dataclass(frozen=True)
class OpenSearch:
    url: str
    process: psutil.Process

    def index(self, name: str, documents: Iterable[tuple[str, dict[str, Any]]]) -> None:
        """One shard, BM25, and the English analyser on `title` and `body`."""
        text = {"type": "text", "analyzer": "english"}
        mappings = {"properties": {"title": text, "body": text}}
        settings = {"number_of_shards": 1, "number_of_replicas": 0}
        self.call("PUT", name, json={"settings": settings, "mappings": mappings})
        lines = (line for id_, fields in documents for line in ({"index": {"_id": id_}}, fields))
        body = "".join(f"{json.dumps(line)}\n" for line in lines)
        if self.call("POST", f"{name}/_bulk?refresh=true", data=body)["errors"]:
            raise RuntimeError(f"OpenSearch refused some documents of {name}.")

    def call(self, method: str, path: str, **options: Any) -> dict[str, Any]:
        headers = {"Content-Type": "application/json"}
        reply = http.request(method, f"{self.url}/{path}", headers=headers, **options)
        reply.raise_for_status()
        return reply.json()


@contextmanager
def product(data: Path, **settings: str) -> Iterator[Product]:
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    environment = {
        "SEARCHGOV_DATA_DIR": str(data.resolve()),
        "SEARCHGOV_ALLOWED_NETWORKS": "127.0.0.0/8",
        "SEARCHGOV_RATE_LIMITS": "off",
        **settings,
    }
    command = [*SEARCHGOV, "up", "--port", str(port)]
    service = Service("searchgov", command, lambda: answers(f"{url}/healthz"), environment)
    with _running(service) as process:
        yield Product(url, environment, process)


@contextmanager
def website(name: str) -> Iterator[str]:
    """Serves a mirrored site or a judged collection, and gives its address."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, str(SHARED / "tools/serve_site.py"), name, f"--port={port}"]
    with _running(Service("website", command, lambda: answers(f"{url}/"))):
        yield url


@contextmanager
def opensearch(data: Path | None = None) -> Iterator[OpenSearch]:
    """Its indexes last only if they are given a folder."""
    prefix, port = programs.installed("opensearch").parent, free_port()
    url, home = f"http://127.0.0.1:{port}", prefix / "libexec/opensearch"
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(home / "config", Path(folder, "config"))
        Path(folder, "logs").mkdir()
        (data := data or Path(folder, "data")).mkdir(exist_ok=True)
        (home / "plugins").mkdir(exist_ok=True)
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": free_port(),
            "path.data": data,
            "path.logs": f"{folder}/logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        environment = {
            "OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"),
            "OPENSEARCH_PATH_CONF": f"{folder}/config",
            "OPENSEARCH_JAVA_OPTS": "-Xlog:disable",  # Its default log is in the program's folder.
        }
        options: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:  # It refuses to run as root.
            options["user"] = "nobody"
            for path in (home / "logs", data, folder, *Path(folder).rglob("*")):
                shutil.chown(path, "nobody")
        command = [str(home / "bin/opensearch"), *(f"-E{k}={v}" for k, v in settings.items())]
        service = Service("opensearch", command, lambda: answers(url), environment, options)
        with _running(service) as process:
            yield OpenSearch(url, process)


@contextmanager
def _running(service: Service) -> Iterator[psutil.Process]:
    service.options.setdefault("cwd", Path.cwd())
    service.stop_seconds = 30
    with tempfile.TemporaryDirectory() as logs, Supervisor(DataFolder(logs)) as supervisor:
        supervisor.start(service)
        yield psutil.Process(supervisor.folder.read("processes")[service.name][0])
