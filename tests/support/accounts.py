"""Steps that tests of signing in share."""

import re
import time

from allauth.mfa.totp.internal.auth import TOTP, format_hotp_value, hotp_value
from django.test import Client

from indexing.models import OutgoingMail

PASSWORD = "correct horse battery"
SECRET = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def is_in(client):
    return client.get("/admin/").status_code == 200


def give_password(user):
    user.set_password(PASSWORD)
    user.save()


def sign_in(client, user, password=PASSWORD, **options):
    return client.post("/accounts/login/", {"login": str(user), "password": password}, **options)


def give_app(user):
    TOTP.activate(user, SECRET)


def app_code(secret=SECRET):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30))


def mailed_link(to):
    return re.search(r"http\S+", OutgoingMail.objects.filter(to=str(to)).last().text)[0]


def choose_password(client, link, password=PASSWORD):
    form = client.get(link).url
    return client.post(form, {"password1": password, "password2": password})
