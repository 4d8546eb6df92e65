from typing import Any

from indexing.index import writer
from indexing.models import Content
from searchgov.management.base import SupportCommand
from searchgov.management.waiting import wait_until


class Command(SupportCommand):
    help = "Build the search index again from the database, and swap it in. Searches go on."

    def handle(self, *args: Any, **options: Any) -> str:
        writer.start_rebuild()
        wait_until(
            lambda: not writer.pages_to_rebuild(),
            lambda: f"Rebuilding: {writer.pages_to_rebuild():,} pages left",
        )
        return f"The new index of {Content.objects.count():,} pages is live."
