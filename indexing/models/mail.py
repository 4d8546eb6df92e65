from django.db import models
from django.utils import timezone


class OutgoingMail(models.Model):
    """A mail that waits until the mail server has taken it."""

    to = models.EmailField()
    subject = models.TextField()
    text = models.TextField()
    html = models.TextField()
    attachment_name = models.TextField(blank=True)
    attachment = models.BinaryField(default=b"")
    attempts = models.PositiveSmallIntegerField(default=0)
    send_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.subject
