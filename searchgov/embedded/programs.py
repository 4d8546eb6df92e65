"""Installs PostgreSQL, pgvector and Meilisearch from conda-forge, once for all data folders."""

import asyncio
import fcntl
import os
import sys
from pathlib import Path

from platformdirs import user_cache_path

# A data folder opens only under the major versions that wrote it, so these stay pinned.
POSTGRES_VERSION = 18
PACKAGES = {
    "postgres": [f"postgresql={POSTGRES_VERSION}", "pgvector>=0.8"],
    "meilisearch": ["meilisearch=1.5.1"],
}


def installed(service: str) -> Path:
    """The folder of this service's programs."""
    # Root's home is closed to the unprivileged user who runs PostgreSQL.
    cache = Path("/var/cache/searchgov") if os.geteuid() == 0 else user_cache_path("searchgov")
    prefix = cache / PACKAGES[service][0].replace("=", "-")
    finished = prefix / ".installed"
    if not finished.exists():
        umask = os.umask(0o022)
        try:
            prefix.mkdir(parents=True, exist_ok=True)
            with (cache / "lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not finished.exists():
                    print(f"Installing {PACKAGES[service][0]} into {cache}", file=sys.stderr)
                    asyncio.run(_install(PACKAGES[service], prefix, cache / "packages"))
                    finished.touch()
        finally:
            os.umask(umask)
    return prefix / "bin"


async def _install(packages: list[str], prefix: Path, downloads: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], packages, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, cache_dir=downloads, show_progress=False)
