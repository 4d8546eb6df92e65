"""Which sentence model is in use, and whether it works."""

import shutil
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from ranking.models import PageChange, Passage, SentenceModel

LANGUAGE = "en"  # the one that the model knows
RETRY_AFTER = timedelta(minutes=10)


def is_on() -> bool:
    return settings.MODEL.lower() not in ("", "off")


def current() -> SentenceModel | None:
    """None if meaning is off, or if nothing has been embedded with the chosen model yet."""
    return SentenceModel.objects.filter(name=settings.MODEL).first() if is_on() else None


def folder_of(model: SentenceModel) -> Path:
    """This machine's copy of the model and its vectors."""
    return settings.DATA_DIR / "meaning" / model.pk.hex


@transaction.atomic
def adopt() -> SentenceModel:
    """Start again with the chosen model, as one model's vectors mean nothing to another."""
    SentenceModel.objects.all().delete()
    Passage.objects.all().delete()
    PageChange.objects.exclude(embedded_at=None).update(embedded_at=None)
    shutil.rmtree(settings.DATA_DIR / "meaning", ignore_errors=True)
    return SentenceModel.objects.create(name=settings.MODEL)


def is_resting(model: SentenceModel) -> bool:
    return model.failed_at is not None and timezone.now() < model.failed_at + RETRY_AFTER


def model_problem() -> str:
    """Why pages are not being embedded although meaning is on, or ""."""
    model = current()
    if not (model and model.problem):
        return ""
    return (
        f"The model “{model.name}” could not be loaded: {model.problem.rstrip('.')}. "
        f"Keyword search works, and it is tried again every {RETRY_AFTER.seconds // 60} minutes. "
        "SEARCHGOV_MODEL takes a name on Hugging Face, a folder or “off”."
    )
