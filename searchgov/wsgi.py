import os

from django.core.signals import request_started
from django.core.wsgi import get_wsgi_application

from searchgov.connections import drop_if_dead

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "searchgov.settings")
application = get_wsgi_application()
request_started.connect(drop_if_dead)
