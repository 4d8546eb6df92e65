"""An agency with one row of every model that agencies own, made from the models themselves."""

from contextlib import suppress
from itertools import count

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import models
from model_bakery import baker

from indexing import store
from indexing.extract.extracted import Extracted
from indexing.index.writer import send_changes
from indexing.models import Content, Crawler, Page, Record, Visit
from tenants.models import Agency, Membership, Owned, Role, Synonym, User

OWNED = [model for model in apps.get_models() if issubclass(model, Owned)]
# No two rows share an id, even across models, so an id in a page says which row it means.
IDS = count(7_000_001)


class Tenant:
    """Every text in its rows holds `mark`. Every address is under `home`, a test's own server."""

    def __init__(self, mark, home):
        self.mark, self.home = mark, home
        self.agency = Agency.objects.create(pk=next(IDS), name=f"{mark} agency")
        self.rows = {}
        self.add_rows()
        self.admin = self.rows[User]

    def add_rows(self):
        """Make one more of everything. `rows` then holds the new ones."""
        self.rows = {Agency: self.agency}
        for model in OWNED:
            self.row(model)
        send_changes()

    def member(self, name, role):
        user = User.objects.for_email(f"{name}@example.gov")
        self.agency.memberships.create(user=user, role=role)
        return user

    def row(self, model):
        if model not in self.rows:
            self.rows[model] = self._content() if model is Content else self._make(model)
        return self.rows[model]

    def _make(self, model, **given):
        fields = {
            field.name: value
            for field in model._meta.concrete_fields
            if (value := self._value(field)) is not None
        }
        row = baker.prepare(model, **fields | self._particulars(model) | given)
        row.save()
        return row

    def _particulars(self, model):
        """Values for the models whose rules their fields do not state."""
        if model is Record:
            return {"page": self._make(Page, crawler=None)}
        return {
            Membership: {"role": Role.ADMIN},
            Synonym: {"words": f"{self.mark}, other"},
            # Unmarked, so that a screen may repeat it to someone who asks about it.
            Page: {"status": "indexed", "reason": ""}
            | store.address_fields(f"{self.home}/{next(IDS)}"),
            Visit: {"outcome": "failed", "reason": "timeout"},
            Crawler: {"keep_selector": "", "drop_selector": "", "allowed_prefixes": ""},
        }.get(model, {})

    def _value(self, field):
        if field.is_relation:
            target = field.related_model
            is_ours = target is User or target in OWNED
            return self.row(target) if is_ours and target is not field.model else None
        if isinstance(field, models.AutoField):
            return next(IDS)
        if not isinstance(field, models.CharField | models.TextField):
            return None
        if field.choices or field.has_default():
            return None
        word = f"{self.mark}{next(IDS)}"
        for text in (f"{self.home}/{word}", word, f"{word}@example.gov"):
            with suppress(ValidationError):
                field.run_validators(text)
                return text
        return None

    def _content(self):
        found = Extracted(title=f"Fees {self.mark}", body=f"Fees at {self.mark}", language="en")
        store.publish([store.content_for(self.row(Page), store.stored_fields(found))])
        return Content.objects.get(page=self.row(Page))
