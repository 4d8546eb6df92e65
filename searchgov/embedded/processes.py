"""Our own two processes: the web server and the django-q cluster."""

import os
import sys

from searchgov.embedded.data_folder import DataFolder
from searchgov.embedded.stores import answers
from searchgov.embedded.supervisor import Service


def web(folder: DataFolder) -> Service:
    workers = min(os.cpu_count() or 1, 4)
    flags = [f"--bind=127.0.0.1:{folder.port('web')}", f"--workers={workers}", "--threads=4"]
    flags += ["--preload", "--graceful-timeout=3", "--no-control-socket"]
    command = [sys.executable, "-m", "gunicorn", *flags, "searchgov.wsgi"]
    return Service("web", command, lambda: answers(f"{folder.web_url}/healthz"))


def workers() -> Service:
    # Their work is rows, so stopping them in the middle of it loses nothing.
    return Service("workers", [sys.executable, "-m", "searchgov", "qcluster"], stop_seconds=1)
