"""What all crawlers, workers and machines share about a web server."""

from django.db import models


class Host(models.Model):
    name = models.TextField(primary_key=True)
    next_request_at = models.DateTimeField()
    slowdown = models.FloatField(default=0)  # seconds between requests since it said "too busy"

    def __str__(self) -> str:
        return self.name


class RobotsFile(models.Model):
    origin = models.TextField(primary_key=True)
    body = models.BinaryField()
    fetched_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.origin}/robots.txt"
