"""What our commands share."""

import getpass
import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import InterfaceError, OperationalError, transaction

from indexing.index.engine import EngineError


class SupportCommand(BaseCommand):
    """Fails with a plain message, never a traceback, for bad input and stopped services."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color", "--skip-checks"),
    }

    @property
    def actor(self) -> str:
        """Who to name in the audit trail."""
        with suppress(KeyError, OSError):  # a container's user may have no name
            return f"{getpass.getuser()} (command line)"
        return "the command line"

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        except (OperationalError, InterfaceError) as error:
            hint = f"Is `searchgov up` running on {settings.DATA_DIR}?"
            if "DATABASE_URL" in os.environ:
                hint = f"Check DATABASE_URL. {error}"
            raise CommandError(f"The database does not answer. {hint}") from error
        except (EngineError, OSError) as error:
            raise CommandError(str(error)) from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted. Queued work goes on.", returncode=130) from None

    @contextmanager
    def changing(self, dry_run: bool) -> Iterator[None]:
        """A dry run does the same work and rolls it back, so it tells what would really happen."""
        with transaction.atomic():
            yield
            transaction.set_rollback(dry_run)
        if dry_run:
            self.stdout.write("This is a dry run: nothing is changed. A real one would say:")


class ActionCommand(SupportCommand):
    """`searchgov THING ACTION NAME`. Each action is a method, whose docstring is its help."""

    name_help = ""
    actions: Sequence[str] = ()
    find: Callable[[str], Any]

    def add_arguments(self, parser: CommandParser) -> None:
        choices = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
        parsers = {}
        for action in self.actions:
            text = self._method(action).__doc__
            parsers[action] = choices.add_parser(action, help=text, description=text)
            parsers[action].add_argument("name", help=self.name_help)
            add_dry_run(parsers[action])
        self.add_action_arguments(parsers)

    def add_action_arguments(self, parsers: dict[str, CommandParser]) -> None:
        pass

    def handle(self, *args: Any, action: str, name: str, **options: Any) -> str:
        with self.changing(options["dry_run"]):
            return self._method(action)(self.find(name), **options)

    def _method(self, action: str) -> Any:
        return getattr(self, action.replace("-", "_"))


def add_dry_run(parser: CommandParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="say what would happen")


def add_json(parser: CommandParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON alone")


def as_json(data: Any) -> str:
    return json.dumps(data, default=str)


def printable(text: object) -> str:
    """Crawled text must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))


def table(rows: list[dict[str, Any]]) -> str:
    """Aligned columns under their names. A list of sentences goes below its row."""
    if not rows:
        return ""
    names = [name for name, value in rows[0].items() if not isinstance(value, list)]
    heading = {name: name.replace("_", " ").upper() for name in names}
    cells = [{name: _cell(row[name]) for name in names} for row in [heading, *rows]]
    widths = {name: max(len(row[name]) for row in cells) for name in names}
    lines = []
    for shown, row in zip(cells, [heading, *rows], strict=True):
        lines.append("  ".join(shown[name].ljust(widths[name]) for name in names).rstrip())
        lines += [f"    {printable(one)}" for name in row.keys() - names for one in row[name]]
    return "\n".join(lines)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else printable(value)
