from typing import Any

from searchgov.cluster import run_cluster
from searchgov.management.base import SupportCommand
from searchgov.production import refuse_unsafe_settings


class Command(SupportCommand):
    help = "Run only the workers, which crawl, index and send mail. Start one on each machine."

    def handle(self, *args: Any, **options: Any) -> None:
        refuse_unsafe_settings(is_one_of_several=True)
        run_cluster()
