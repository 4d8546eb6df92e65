"""Our own two processes: the web server and the django-q cluster."""

import sys

from searchgov.embedded.data_folder import DataFolder
from searchgov.embedded.stores import status_of
from searchgov.embedded.supervisor import Service


def web_command(bind: str) -> list[str]:
    config = "--config=python:searchgov.gunicorn_settings"
    return [sys.executable, "-m", "gunicorn", config, f"--bind={bind}", "searchgov.wsgi"]


def web(folder: DataFolder) -> Service:
    command = web_command(f"127.0.0.1:{folder.port('web')}")
    # Any answer will do: it is 503 for as long as the index is being rebuilt.
    return Service("web", command, lambda: status_of(f"{folder.web_url}/healthz") > 0)


def workers() -> Service:
    return Service("workers", [sys.executable, "-m", "searchgov", "qcluster"], stop_seconds=3)
