"""A backup is a zip file of a pg_dump and the secret key. The index is made again from them."""

import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django_q.models import OrmQ
from psycopg.conninfo import make_conninfo
from psycopg.pq import Conninfo

from indexing.index import engine
from indexing.index.documents import PAGES
from indexing.models import Rebuild
from searchgov.embedded.data_folder import DataFolder
from searchgov.embedded.programs import POSTGRES_VERSION, installed
from searchgov.embedded.stores import start_stores
from searchgov.embedded.supervisor import Supervisor

DUMP, FACTS = "database.dump", "searchgov.json"
NOT_DATA = {"secrets.json", "lock", "lost+found"}  # any command makes the first


def back_up(file: Path) -> None:
    """One moment's state, whatever runs meanwhile. The file appears only when it is whole."""
    connection.ensure_connection()
    facts = {"secret_key": settings.SECRET_KEY}
    passing = [f"--exclude-table-data={model._meta.db_table}" for model in (OrmQ, Rebuild)]
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".backup-") as folder:
        draft = Path(folder, "backup")
        draft.touch(0o600)
        with zipfile.ZipFile(draft, "w") as archive:
            archive.writestr(FACTS, json.dumps(facts))
            with (
                archive.open(DUMP, "w", force_zip64=True) as dump,
                _running("pg_dump", "--format=custom", "--compress=1", *passing) as program,
            ):
                shutil.copyfileobj(program.stdout, dump)  # type: ignore[arg-type]
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(file)


def restore(file: Path) -> None:
    folder = DataFolder()
    if _contents(folder):
        raise CommandError(f"{folder.path} is not empty. Set SEARCHGOV_DATA_DIR to a new folder.")
    with _opened(file) as archive, Supervisor(folder) as supervisor:
        facts = json.loads(archive.read(FACTS))
        try:
            start_stores(supervisor)
            _load(archive)
        except BaseException:
            supervisor.stop()
            for path in _contents(folder):  # all ours, and in the way of another try
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            raise
        folder.write("secrets", folder.secrets | {"django": facts["secret_key"]})


def _contents(folder: DataFolder) -> list[Path]:
    return [path for path in folder.path.iterdir() if path.name not in NOT_DATA]


def _opened(file: Path) -> zipfile.ZipFile:
    with suppress(zipfile.BadZipFile):
        archive = zipfile.ZipFile(file)
        if {DUMP, FACTS} <= set(archive.namelist()) and archive.testzip() is None:
            return archive
    raise CommandError(f"{file} is damaged, or was not made by `searchgov backup`.")


def _load(archive: zipfile.ZipFile) -> None:
    if connection.introspection.table_names():
        raise CommandError("The database at DATABASE_URL is not empty.")
    connection.close()
    flags = ["--single-transaction", "--no-owner", "--no-privileges", "--no-comments"]
    with _running("pg_restore", *flags) as program, suppress(BrokenPipeError):  # it says why
        shutil.copyfileobj(archive.open(DUMP), program.stdin)  # type: ignore[arg-type]
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    connection.close()
    engine.drop(PAGES)  # an operator's engine may hold the pages of another day


@contextmanager
def _running(name: str, *flags: str) -> Iterator[subprocess.Popen]:
    is_our_version = connection.pg_version // 10_000 == POSTGRES_VERSION  # type: ignore[attr-defined]
    program = (not is_our_version and shutil.which(name)) or installed("postgres") / name
    given = connection.get_connection_params()
    known = {option.keyword.decode() for option in Conninfo.get_defaults()}
    address = {key: value for key, value in given.items() if key in known}
    # In the environment, because every user can read a command line.
    secret = {"PGPASSWORD": str(address.pop("password", ""))}
    with subprocess.Popen(
        [program, f"--dbname={make_conninfo('', **address)}", "--no-password", *flags],
        env=os.environ | secret,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        yield process
        complaint = process.communicate()[1].decode(errors="replace")
    if process.returncode:
        raise CommandError(f"{name} failed: {complaint}")
