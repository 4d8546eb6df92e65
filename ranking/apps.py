from django.apps import AppConfig

from indexing.signals import crawl_ended, pages_indexed


class RankingConfig(AppConfig):
    name = "ranking"

    def ready(self) -> None:
        from ranking.changes import note_changes, wake_embedder

        pages_indexed.connect(note_changes)
        crawl_ended.connect(wake_embedder)
