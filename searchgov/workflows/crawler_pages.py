"""Emptying a crawler before it is deleted."""

from django.db import connection

from indexing.background import wake
from indexing.crawl import control
from indexing.index.writer import send_changes
from indexing.models import Content, Crawler, Visit


def delete_pages(crawler: Crawler, actor: object) -> None:
    # Django would load every page, and keep the agency's row locked while it deleted them.
    control.cancel(crawler, actor)
    Visit.objects.filter(crawl__crawler=crawler).delete()
    Content.objects.filter(page__crawler=crawler).delete()
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM indexing_page WHERE crawler_id = %s", [crawler.pk])
    connection.check_constraints()  # or they would be checked under that lock
    wake(send_changes)
