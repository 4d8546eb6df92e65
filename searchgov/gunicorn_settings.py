"""How gunicorn runs the web processes. GUNICORN_CMD_ARGS overrides any of this."""

import os
import shutil
import tempfile
from typing import Any

from gunicorn.glogging import Logger

from searchgov.logs import LOGGING

REQUESTS_PER_CONNECTION = 50


class NoAccessLog(Logger):
    def access(self, *details: Any) -> None:
        """Otherwise a line is made for every request, and then dropped."""


workers = int(os.environ.get("WEB_CONCURRENCY") or min(os.cpu_count() or 1, 4))
threads = 4
preload_app = True
graceful_timeout = 3
control_socket_disable = True
limit_request_line = 8190
logconfig_dict = LOGGING
logger_class = NoAccessLog


def pre_request(worker: Any, request: Any) -> None:
    """A connection stays with the process that accepted it, so one process may get all the work."""
    if request.req_number >= REQUESTS_PER_CONNECTION:
        request.force_close()


if os.environ.get("SEARCHGOV_METRICS_TOKEN"):
    # Each process counts in a file here, and a scrape adds them up.
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(prefix="searchgov-metrics-")

    def on_exit(server: Any) -> None:
        shutil.rmtree(os.environ["PROMETHEUS_MULTIPROC_DIR"], ignore_errors=True)
