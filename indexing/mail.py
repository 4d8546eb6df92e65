"""Mail is stored with the change that causes it, and sent until the mail server takes it."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone

from indexing.background import wake
from indexing.models import OutgoingMail

MAILS_PER_SLICE = 10
MAX_WAIT_MINUTES = 60


def mail(
    to: str,
    subject: str,
    template: str,
    context: dict[str, Any],
    attachment: tuple[str, bytes] = ("", b""),
) -> None:
    """Queue a mail made from templates/mail/`template`.txt and .html."""
    context = {"subject": subject, "public_url": settings.PUBLIC_URL, **context}
    OutgoingMail.objects.create(
        to=to,
        subject=" ".join(subject.split()),  # names come from users, and a header is one line
        text=render_to_string(f"mail/{template}.txt", context),
        html=render_to_string(f"mail/{template}.html", context),
        attachment_name=attachment[0],
        attachment=attachment[1],
    )
    wake(send_mail)


def send_mail() -> None:
    for _ in range(MAILS_PER_SLICE):
        with transaction.atomic():
            due = OutgoingMail.objects.filter(send_at__lte=timezone.now()).order_by("send_at")
            waiting = due.select_for_update(skip_locked=True).first()
            if waiting is None:
                return
            _send(waiting)
    wake(send_mail)


def _send(waiting: OutgoingMail) -> None:
    message = EmailMultiAlternatives(waiting.subject, waiting.text, to=[waiting.to])
    message.attach_alternative(waiting.html, "text/html")
    if waiting.attachment_name:
        message.attach(waiting.attachment_name, bytes(waiting.attachment))
    try:
        message.send()
    except (OSError, ValueError) as error:
        waiting.error = str(error)
        wait = timedelta(minutes=min(2**waiting.attempts / 4, MAX_WAIT_MINUTES))
        waiting.send_at = timezone.now() + wait
        waiting.attempts = min(waiting.attempts + 1, 100)
        waiting.save(update_fields=["error", "send_at", "attempts"])
    else:
        waiting.delete()
