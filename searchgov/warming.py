"""Loading what searches need once, before the web processes are forked, so that they share it."""

import logging
from importlib import import_module

from django.conf import settings
from django.db import connection

from ranking.meaning.nearest import load_model
from ranking.spelling.dictionary import load_dictionary
from tenants.models import SearchSite


def load_ahead() -> None:
    import_module(settings.ROOT_URLCONF)
    try:
        for language in set(SearchSite.objects.values_list("language", flat=True)):
            load_dictionary(language)
        load_model()
    except Exception:  # each search loads what it lacks, so this must not stop the start
        logging.getLogger(__name__).exception("Could not prepare for the first searches")
    finally:
        connection.close()
