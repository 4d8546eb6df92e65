from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.utils import timezone

from searchgov.accounts.links import login_link, redeem
from tenants.models import AuditEntry, SignInLink


def test_the_printed_link_signs_in_once(owner, client, capsys):
    call_command("login_link", owner.email.upper())
    link = capsys.readouterr().out.strip()

    landed = client.get(link, follow=True)

    assert (landed.status_code, landed.redirect_chain) == (200, [("/admin/", 302)])
    assert Client().get(link).url == "/accounts/login/"
    assert AuditEntry.objects.filter(agency__name="Parks", change="Made a sign-in link.")


def test_an_expired_link_does_not_sign_in(owner, client):
    link = login_link(owner)
    SignInLink.objects.update(expires_at=timezone.now())
    assert client.get(link).url == "/accounts/login/"


def test_a_link_does_not_sign_in_someone_who_was_blocked_since(owner, client):
    link = login_link(owner)
    owner.is_active = False
    owner.save()
    assert client.get(link).url == "/accounts/inactive/"


@pytest.mark.django_db(transaction=True)
def test_only_one_of_many_simultaneous_uses_succeeds(owner):
    secret = login_link(owner).split("/")[-2]

    def use(_):
        try:
            return redeem(secret)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert list(filter(None, pool.map(use, range(8)))) == [owner]


def test_an_unknown_address_gets_a_plain_message(db):
    with pytest.raises(CommandError, match="no user with the address"):
        call_command("login_link", "nobody@example.gov")
