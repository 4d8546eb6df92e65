from django.apps import AppConfig

from indexing.signals import pages_indexed


class RankingConfig(AppConfig):
    name = "ranking"

    def ready(self) -> None:
        from ranking.changes import note_changes

        pages_indexed.connect(note_changes)
