"""The embedded PostgreSQL and Meilisearch."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import psycopg
import requests
from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from searchgov.embedded.data_folder import DataFolder
from searchgov.embedded.programs import installed
from searchgov.embedded.supervisor import Service, Supervisor, free_port

POSTGRES_SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "max_connections": "200",
    "max_wal_size": "2GB",
    "random_page_cost": "1.1",
    "default_toast_compression": "lz4",  # every result's body is read for its snippet
    "jit": "off",  # compiling costs more than our short queries take
    # A failed statement or its details would put what visitors typed in the log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


def start_stores(supervisor: Supervisor) -> None:
    """Start each store that the operator has not supplied, and point this process at it."""
    folder = supervisor.folder
    # The last ports if they are free, so that a command waiting across a restart reconnects.
    ports = folder.read("ports")
    ports |= {name: free_port(ports.get(name, 0)) for name in ("postgres", "meilisearch")}
    folder.write("ports", ports)
    if "MEILISEARCH_URL" not in os.environ:
        settings.MEILISEARCH_URL = folder.meilisearch_url
        supervisor.start(meilisearch(folder))
    if "DATABASE_URL" not in os.environ:
        connection.settings_dict["PORT"] = ports["postgres"]
        supervisor.start(postgres(folder))


def postgres(folder: DataFolder) -> Service:
    programs, data = installed("postgres"), folder.path / "postgres"
    if not data.exists():
        _create_database(programs, data, folder.secrets["postgres"])
    # We hold the folder's lock, so this is stale, though its number may be in use again.
    (data / "postmaster.pid").unlink(missing_ok=True)
    path, options = _unprivileged(data)
    flags = [f"--{name}={value}" for name, value in POSTGRES_SETTINGS.items()]

    def is_ready() -> bool:
        try:
            psycopg.connect(folder.database_url, connect_timeout=2).close()
        except psycopg.OperationalError:
            return False
        return True

    command: list[str | Path] = [
        programs / "postgres",
        "-D",
        path,
        "-p",
        str(folder.port("postgres")),
        *flags,
    ]
    return Service("postgres", command, is_ready, options=options, stop_signal=signal.SIGINT)


def _create_database(programs: Path, data: Path, password: str) -> None:
    draft = data.with_suffix(".new")  # renamed when whole, so that an interrupted start recovers
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    path, options = _unprivileged(draft)
    secret, write = os.pipe()
    os.write(write, password.encode())
    os.close(write)
    os.fchmod(secret, 0o444)
    flags = ["--username=searchgov", "--auth=scram-sha-256", f"--pwfile=/dev/fd/{secret}"]
    flags += ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin"]
    flags += ["--builtin-locale=C.UTF-8"]
    command: list[str | Path] = [programs / "initdb", "-D", path, *flags]
    done = subprocess.run(command, capture_output=True, text=True, pass_fds=[secret], **options)
    os.close(secret)
    if done.returncode:
        raise CommandError(f"PostgreSQL could not create its database:\n{done.stderr}")
    draft.rename(data)


def _unprivileged(data: Path) -> tuple[str, dict[str, Any]]:
    """The path and Popen options for a PostgreSQL program, which refuses to run as root."""
    if os.geteuid() != 0:
        return str(data), {"cwd": data}
    nobody = pwd.getpwnam("nobody")
    if data.stat().st_uid != nobody.pw_uid:
        for path in (data, *data.rglob("*")):
            os.chown(path, nobody.pw_uid, nobody.pw_gid, follow_symlinks=False)
    # It starts inside its own folder and names it so, because the folders above may be closed
    # to it, and they are not ours to open.
    path_for_it = "/proc/self/cwd" if sys.platform == "linux" else str(data)
    user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    return path_for_it, {"cwd": data, **user}


def meilisearch(folder: DataFolder) -> Service:
    home = folder.path / "meilisearch"
    address = f"--http-addr=127.0.0.1:{folder.port('meilisearch')}"
    flags = ["--env=production", "--no-analytics", "--log-level=WARN", "--db-path=meilisearch/data"]
    key = folder.secrets["meilisearch"]

    def reads_data() -> bool:
        """This opens every index. A damaged one would jam the engine's queue, deletions and all."""
        status = status_of(f"{folder.meilisearch_url}/indexes", {"Authorization": f"Bearer {key}"})
        return status not in (400, 500)

    return Service(
        "meilisearch",
        [installed("meilisearch") / "meilisearch", address, "--dump-dir=meilisearch/dumps", *flags],
        lambda: answers(f"{folder.meilisearch_url}/health"),
        {"MEILI_MASTER_KEY": key},
        has_data=(home / "data/VERSION").exists,
        reads_data=reads_data,
        discard_data=lambda: shutil.rmtree(home, ignore_errors=True),
    )


def answers(url: str) -> bool:
    return 0 < status_of(url) < 400


def status_of(url: str, headers: dict[str, str] | None = None) -> int:
    """0 if there is no answer."""
    with requests.Session() as session:
        session.trust_env = False  # a proxy cannot reach our loopback
        try:
            return session.get(url, headers=headers, timeout=5).status_code
        except requests.RequestException:
            return 0
