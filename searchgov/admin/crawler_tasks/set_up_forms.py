"""The questions that getting started asks."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from indexing.discover.survey import Survey, look_at
from indexing.models import Crawler
from indexing.verify.coverage import refuse_public_suffix
from searchgov.admin.form_parts import AddressField
from tenants.models import Agency, Role, SearchSite, User


class AddressForm(forms.Form):
    address = AddressField(
        label="Your website's address",
        help_text="Such as www.agency.gov, or www.agency.gov/program for one folder of it.",
    )

    def clean_address(self) -> str:
        refuse_public_suffix(self.cleaned_data["address"])
        return self.cleaned_data["address"]

    def survey(self) -> Survey:
        url = self.cleaned_data["address"]
        found = look_at(url)
        if found.problem and "://" not in self.data["address"]:
            plain = look_at(url.replace("https://", "http://", 1))
            return found if plain.problem else plain
        return found


class ConfirmForm(forms.ModelForm):
    home = AddressField(label="Home page", help_text="We search everything under this address.")
    follow_links = forms.BooleanField(
        label="Also find pages by following links",
        label_suffix="",
        required=False,
        help_text="Choose this if your sitemaps leave out pages or documents.",
    )
    has_right = forms.BooleanField(label="I have the right to crawl this website", label_suffix="")
    field_order = ["home", "follow_links", "agency", "name", "handle", "language", "has_right"]

    class Meta:
        model = SearchSite
        fields = ["agency", "name", "handle", "language"]
        labels = {"name": "Name of your search site"}


class LabelForm(forms.Form):
    source = forms.CharField(
        max_length=255,
        widget=forms.TextInput({"list": "sources", "class": "vTextField"}),
        help_text="Where these pages come from, such as Main website. Choose or type one.",
    )
    type = forms.CharField(
        max_length=255,
        widget=forms.TextInput({"list": "types", "class": "vTextField"}),
        help_text="What kind of content they are, such as Web page or News.",
    )
    owner = forms.ModelChoiceField(
        User.objects.none(), empty_label=None, help_text="This admin gets the crawl reports."
    )

    def __init__(self, data: Any, crawler: Crawler) -> None:
        labels = {"source": crawler.source.name, "type": crawler.type.name}
        super().__init__(data, initial=labels | {"owner": crawler.owner_id})
        self.fields["owner"].queryset = admins_of(crawler.agency)  # type: ignore[attr-defined]


def admins_of(agency: Agency) -> QuerySet[User]:
    return User.objects.filter(memberships__agency=agency, memberships__role=Role.ADMIN)
