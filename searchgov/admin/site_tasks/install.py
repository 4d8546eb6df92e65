"""What an agency needs to put search on its website: the search box and the access key."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from searchgov.admin.form_parts import posted
from searchgov.admin.tasks import TaskAdmin, admin_url
from searchgov.public.search_box import search_box_html
from tenants.models import AuditEntry, SearchSite
from tenants.models.site import new_access_key


class KeyForm(forms.Form):
    key = forms.RegexField(
        r"\A[!-~]{16,100}\Z",
        strip=True,
        required=False,
        label="Key to use",
        help_text="Leave this empty to get a new key. Moving from Search.gov? Paste your key, "
        "and your programs keep working.",
        error_messages={"invalid": "A key has 16 to 100 characters and no spaces."},
        widget=forms.TextInput({"class": "vTextField", "autocomplete": "off"}),
    )


def search_box(screen: TaskAdmin, request: HttpRequest, site: SearchSite) -> HttpResponse:
    return screen.show(request, "site/search_box", "Search box", site, html=search_box_html(site))


def rotate_key(screen: TaskAdmin, request: HttpRequest, site: SearchSite) -> HttpResponse:
    form = KeyForm(posted(request))
    if not form.is_valid():
        return screen.show(request, "site/rotate_key", "Replace the access key", site, form=form)
    site.access_key = form.cleaned_data["key"] or new_access_key()
    site.save(update_fields=["access_key"])
    AuditEntry.record(request.user, site, "Replaced the access key.")
    messages.success(request, "The access key was replaced. The old one no longer works.")
    return redirect(admin_url(site, "search_box"))
