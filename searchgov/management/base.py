"""What our commands share."""

import getpass
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError

from indexing.index.engine import EngineError
from indexing.models import Crawler


class SupportCommand(BaseCommand):
    """Fails with a plain message, never a traceback, for bad input and stopped services."""

    requires_system_checks: list[str] = []

    @property
    def actor(self) -> str:
        """Who to name in the audit trail."""
        return f"{getpass.getuser()} (command line)"

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        except OperationalError as error:
            raise CommandError(
                f"The database does not answer. Is `searchgov up` running on {settings.DATA_DIR}?"
            ) from error
        except (EngineError, OSError) as error:
            raise CommandError(str(error)) from error


def find_crawler(name: str) -> Crawler:
    """By name. Names are unique only in an agency, so the one whose site has that handle wins."""
    named = Crawler.objects.filter(name=name)
    found = list(named.filter(agency__sites__handle=name)) or list(named)
    if not found:
        raise CommandError(f"There is no crawler named “{name}”.")
    if len(found) > 1:
        agencies = ", ".join(str(crawler.agency) for crawler in found)
        raise CommandError(f"Several agencies have a crawler named “{name}”: {agencies}.")
    return found[0]
