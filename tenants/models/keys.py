import hashlib
import secrets

from django.db import models

from tenants.models.agency import Agency
from tenants.models.owned import Owned
from tenants.models.sources import Source

KEY_PREFIX = "sgk_"  # lets people, and secret scanners, recognise a key


def digest_of(secret: str) -> str:
    # A fast hash is enough: a key is 256 random bits, not something that a person chose.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class ApiKey(Owned):
    """Lets a program use the federated search API. Only its hash is kept."""

    agency = models.ForeignKey(Agency, models.CASCADE, related_name="keys")
    name = models.CharField(max_length=150, help_text="What uses it, such as Course sync.")
    can_write = models.BooleanField(
        "may write", default=False, help_text="Otherwise it can only search and read."
    )
    # The key goes with its Source: without one it would reach them all.
    source = models.ForeignKey(
        Source,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="keys",
        verbose_name="limited to source",
        help_text="Choose one for a sync job, so that it cannot see or delete anything else.",
    )
    digest = models.CharField(max_length=64, unique=True, editable=False)
    ending = models.CharField("ends in", max_length=4, editable=False)
    created_at = models.DateTimeField("created", auto_now_add=True)
    last_used_at = models.DateTimeField("last used", null=True, editable=False)
    revoked_at = models.DateTimeField("revoked", null=True, editable=False)

    class Meta:
        ordering = ["-id"]
        verbose_name = "API key"

    def __str__(self) -> str:
        return f"{self.name} (…{self.ending})"

    def issue(self) -> str:
        """Save the key under a new secret, and return that secret for its only showing."""
        secret = KEY_PREFIX + secrets.token_hex(32)
        self.digest, self.ending = digest_of(secret), secret[-4:]
        self.save()
        return secret

    def sources(self) -> models.QuerySet[Source]:
        """The Sources that this key reaches."""
        own = Source.objects.filter(agency=self.agency_id)
        return own.filter(pk=self.source_id) if self.source_id else own
