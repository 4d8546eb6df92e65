"""The `searchgov` program."""

import os
import sys
import textwrap

from searchgov import memory

GROUPS = {
    "Run the service": "up web qcluster status rebuild_index backup restore",
    "Sites and crawlers": "add_site list crawl crawler site agency",
    "Pages and results": "inspect search takedown",
    "People and keys": "add_user remove_user login_link reset_second_factor create_key",
}


def main() -> None:
    memory.collect_seldom()
    os.environ["DJANGO_SETTINGS_MODULE"] = "searchgov.settings"
    # Our matrices are small: a pool of spinning BLAS threads per process only steals cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # For the servers that we start: each thread would otherwise keep a heap of its own.
    os.environ.setdefault("MALLOC_ARENA_MAX", "2")
    # A proxy cannot reach the embedded engine, and its client would otherwise try.
    unproxied = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    if unproxied != "*":
        os.environ["no_proxy"] = f"{unproxied},127.0.0.1"
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        django.setup()
        if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
            print(overview())
        else:
            execute_from_command_line(["searchgov", *sys.argv[1:]])
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(str(error))


def overview() -> str:
    from django.core.management import load_command_class

    lines = ["usage: searchgov COMMAND [--help]"]
    for heading, names in GROUPS.items():
        lines += ["", heading]
        for name in names.split():
            text = load_command_class("searchgov", name).help
            lines += textwrap.wrap(
                text, 100, initial_indent=f"  {name:21}", subsequent_indent=" " * 23
            )
    return "\n".join([*lines, "", "Django's own commands work too: searchgov help --commands"])
