"""The `searchgov` program."""

import os
import sys


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "searchgov.settings"
    # Our matrices are small: a pool of spinning BLAS threads per process only steals cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line(["searchgov", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
