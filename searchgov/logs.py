"""Logs are one JSON object a line on standard error, without secrets or what visitors typed."""

import json
import logging
import re
from datetime import UTC, datetime
from typing import Any

PRIVATE = re.compile(
    r"""(?<=/accounts/link/)[^\s/]+       # sign-in links
    | (?<=/accounts/password/key/)[^\s/]+
    | (?<=\?)[\w.%\[\]-]+=\S*             # query strings, with their searches and keys
    | (?<=://)[^\s/@]+(?=@)               # passwords in addresses
    """,
    re.VERBOSE,
)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "pid": record.process,
            "message": PRIVATE.sub("[hidden]", super().format(record)),
        }
        return json.dumps(entry)


LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": JsonLines}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # Visitors' mistakes and each request are for the proxy's log: anyone could fill ours.
        "django": {"handlers": [], "level": "ERROR"},
        "gunicorn.access": {"level": "ERROR"},
        "gunicorn.error": {"handlers": ["console"], "level": "INFO", "propagate": False},
    },
}
