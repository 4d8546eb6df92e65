"""Checking API keys, and the short-lived access tokens that a key can be exchanged for."""

import time
from datetime import timedelta
from typing import Any, NamedTuple

from django.core import signing
from django.utils import timezone

from tenants.models import ApiKey
from tenants.models.keys import KEY_PREFIX, digest_of

TOKEN_SALT = "access token"
LAST_USED_STEP = timedelta(minutes=1)  # so that a busy key does not cost a write per request


class Grant(NamedTuple):
    """What a caller has proved. A token may allow less than its key."""

    key: ApiKey
    can_write: bool


def check_key(secret: str) -> Grant | None:
    return _grant(True, digest=digest_of(secret))


def check_bearer(secret: str) -> Grant | None:
    """A key, or an access token whose key has not been revoked since."""
    if secret.startswith(KEY_PREFIX):
        return check_key(secret)
    try:
        key_id, can_write, expires = signing.loads(secret, salt=TOKEN_SALT)
    except signing.BadSignature:
        return None
    return _grant(can_write, pk=key_id) if time.time() < expires else None


def access_token(grant: Grant, seconds: int) -> str:
    return signing.dumps([grant.key.pk, grant.can_write, time.time() + seconds], salt=TOKEN_SALT)


def _grant(can_write: bool, **which: Any) -> Grant | None:
    found = ApiKey.objects.filter(revoked_at=None, **which)
    key, now = found.first(), timezone.now()
    if key is None:
        return None
    if key.last_used_at is None or now - key.last_used_at > LAST_USED_STEP:
        found.update(last_used_at=now)
    return Grant(key, can_write and key.can_write)
