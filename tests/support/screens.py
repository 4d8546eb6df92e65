"""Every address under the admin site, and the forms on a page, found by looking."""

import re
from dataclasses import dataclass

import lxml.html
from django.contrib import admin
from django.urls import reverse

from tenants.models import Owned, User
from tests.support.tenant import OWNED

# Django's own, which show no rows or have tests of their own.
PLUMBING = {"login", "logout", "password_change", "password_change_done", "jsi18n"}
PLUMBING |= {"autocomplete", "view_on_site"}
SENDABLE = ".//form[.//*[@type='submit'] or .//button[not(@type)]]"
MODELS = {model._meta.model_name: model for model in [*OWNED, User]}
SCREENS = admin.site._registry


@dataclass(frozen=True)
class Route:
    name: str
    parameters: tuple
    model: type | None

    def __str__(self):
        return self.name

    @property
    def is_for_operators(self):
        return self.model is not None and not issubclass(self.model, Owned)

    @property
    def names_a_row(self):
        return bool(set(self.parameters) - {"app_label"})

    def url(self, tenant):
        values = {"app_label": "tenants"}
        values |= {f"{name}_id": tenant.rows[model].pk for name, model in MODELS.items()}
        if self.model:
            values["object_id"] = tenant.rows[self.model].pk
        unknown = set(self.parameters) - set(values)
        assert not unknown, f"{self}: call {unknown} object_id or MODEL_id, so tests can fill it in"
        return reverse(f"admin:{self.name}", kwargs={key: values[key] for key in self.parameters})


def routes():
    models = {f"{m._meta.app_label}/{m._meta.model_name}/": m for m in SCREENS}
    for entry in admin.site.get_urls():
        model = models.get(str(entry.pattern))
        for pattern in getattr(entry, "url_patterns", [entry]):
            parameters = tuple(pattern.pattern.regex.groupindex)
            is_redirect = str(pattern.pattern) in ("<path:object_id>/", "(?P<url>.*)$")
            if not is_redirect and pattern.name not in PLUMBING:
                assert pattern.name, f"Name the admin URL {pattern}, so that tests can reach it."
                yield Route(pattern.name, parameters, model)


def text_of(response):
    return response.getvalue().decode(errors="replace")


def main_of(response):
    """The page's own part, without the header and its form for signing out."""
    is_page = response.status_code == 200 and "html" in response["Content-Type"]
    return lxml.html.fromstring(response.text).xpath("//main") if is_page else []


def links_on(response):
    found = (href for main in main_of(response) for href in main.xpath(".//a/@href"))
    return {href for href in found if re.match(r"\?|/admin/", href)}


def forms_on(response, filler, ticks_rows=False):
    """(method, address, data) for each button of each form, with what is required filled in."""
    for form in (form for main in main_of(response) for form in main.xpath(SENDABLE)):
        data = {}
        for field in form.xpath(".//input[@name] | .//select[@name] | .//textarea[@name]"):
            value = _value(field, filler, ticks_rows)
            if value is not None and "__prefix__" not in field.name:
                data.setdefault(field.name, []).append(value)
        buttons = form.xpath(".//*[@type='submit' or self::button][@name]")
        pressed = {(each.get("name"), each.get("value", "")) for each in buttons}
        pressed = [{name: [value]} for name, value in sorted(pressed) if not name.startswith("_")]
        for button in pressed or [{"_save": ["1"]} if form.method == "POST" else {}]:
            yield form.method, form.get("action") or response.request["PATH_INFO"], data | button


def _value(field, filler, ticks_rows):
    kind, required = field.get("type"), field.get("required") is not None
    if field.tag == "select":
        chosen = field.xpath(".//option[@selected]/@value")
        offered = [value for value in field.value_options if value]
        is_row = offered and offered[0].isdecimal() and "-" not in field.name
        return next(filter(None, chosen), offered[0] if offered and (required or is_row) else None)
    if kind in ("checkbox", "radio"):
        is_row = ticks_rows and field.get("value", "").isdecimal()
        return field.get("value", "on") if field.checked or required or is_row else None
    if kind in ("submit", "file"):
        return None
    blank = {"email": "someone@example.gov", "number": "1"}.get(kind, filler) if required else ""
    return (field.value or "").strip() or blank
