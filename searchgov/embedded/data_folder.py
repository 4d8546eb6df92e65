"""The folder that holds all state of an install, and tells each command where the services are."""

import json
import os
import secrets
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil
from platformdirs import user_data_path


class DataFolder:
    def __init__(self, path: str | Path | None = None) -> None:
        chosen = path or os.environ.get("SEARCHGOV_DATA_DIR") or user_data_path("searchgov")
        self.path = Path(chosen).expanduser().resolve()
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    @cached_property
    def secrets(self) -> dict[str, str]:
        file = self.path / "secrets.json"
        if not file.exists():
            fresh = {name: secrets.token_hex(32) for name in ("django", "postgres", "meilisearch")}
            # A link fails if the name exists, so commands that start together agree on one set.
            draft = self._draft(fresh)
            with suppress(FileExistsError):
                file.hardlink_to(draft)
            draft.unlink()
        return json.loads(file.read_text())

    def read(self, name: str) -> dict[str, Any]:
        file = self.path / f"{name}.json"
        return json.loads(file.read_text()) if file.exists() else {}

    def write(self, name: str, values: dict[str, Any]) -> None:
        self._draft(values).replace(self.path / f"{name}.json")

    def _draft(self, values: dict[str, Any]) -> Path:
        with tempfile.NamedTemporaryFile("w", dir=self.path, delete=False) as draft:
            json.dump(values, draft)
        return Path(draft.name)

    def has_running_services(self) -> bool:
        return any(psutil.pid_exists(pid) for pid, _ in self.read("processes").values())

    def port(self, service: str) -> int:
        """Where the last `up` put a service. Nothing listens on port 1 if there was none."""
        return self.read("ports").get(service, 8000 if service == "web" else 1)

    @property
    def database_url(self) -> str:
        password, port = self.secrets["postgres"], self.port("postgres")
        return f"postgres://searchgov:{password}@127.0.0.1:{port}/postgres?sslmode=disable"

    @property
    def meilisearch_url(self) -> str:
        return f"http://127.0.0.1:{self.port('meilisearch')}"

    @property
    def web_url(self) -> str:
        return f"http://127.0.0.1:{self.port('web')}"
