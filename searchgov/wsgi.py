import os
from importlib import import_module

from django.core.signals import request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections

from searchgov import memory
from searchgov.connections import drop_if_dead

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "searchgov.settings")
memory.collect_seldom()
application = get_wsgi_application()
request_started.disconnect(close_old_connections)  # it has run at the end of the last request
request_started.connect(drop_if_dead)
import_module("searchgov.warming").load_ahead()
memory.share_with_children()
