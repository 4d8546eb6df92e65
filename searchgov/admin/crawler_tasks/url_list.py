"""Handing a crawler addresses to fetch now: one, a pasted list or a file."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from indexing.crawl import control
from indexing.crawl.rules import Rules
from indexing.discover.url_lists import read_url_list
from indexing.models import Crawler
from searchgov.admin.form_parts import posted
from searchgov.admin.tasks import TaskAdmin, admin_url

MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_SHOWN_PROBLEMS = 20


class UrlListForm(forms.Form):
    addresses = forms.CharField(
        label="Paste addresses",
        required=False,
        widget=forms.Textarea({"rows": 8, "class": "vLargeTextField"}),
        help_text="One per line. A path such as /news/today is taken to be on the first website.",
    )
    file = forms.FileField(
        label="Or upload a list",
        required=False,
        help_text=f"Plain text or CSV, with up to {control.MAX_LISTED_URLS:,} addresses "
        f"and {MAX_FILE_BYTES // 2**20} MB.",
    )
    skip_problems = forms.BooleanField(
        label="Skip lines that cannot be used", label_suffix="", required=False
    )

    def __init__(self, crawler: Crawler, *args: Any) -> None:
        super().__init__(*args)
        self.rules = Rules(crawler)
        self.urls: list[str] = []
        self.problems: list[str] = []

    def clean_file(self) -> bytes:
        upload = self.cleaned_data["file"]
        if upload and upload.size > MAX_FILE_BYTES:
            raise forms.ValidationError(
                f"The file is over {MAX_FILE_BYTES // 2**20} MB. Split it in parts."
            )
        return upload.read() if upload else b""

    def clean(self) -> None:
        if self.errors:
            return
        home = self.rules.websites[0].url if self.rules.websites else ""
        for data in filter(None, [self.cleaned_data["addresses"], self.cleaned_data["file"]]):
            urls, problems = read_url_list(data, home)
            self.problems += problems
            if len(self.urls) + len(urls) > control.MAX_LISTED_URLS:
                raise forms.ValidationError(
                    f"The list has over {control.MAX_LISTED_URLS:,} addresses. Split it in parts."
                )
            for url in urls:
                if refusal := self.rules.refusal(url):
                    self.problems.append(f"{url}: {refusal.detail}")
                else:
                    self.urls.append(url)
        if self.problems and not (self.urls and self.cleaned_data["skip_problems"]):
            heading = "Nothing was added, because of these lines:"
            more = len(self.problems) - MAX_SHOWN_PROBLEMS
            shown = self.problems[:MAX_SHOWN_PROBLEMS] + [f"And {more:,} more."] * (more > 0)
            raise forms.ValidationError([heading, *shown])
        if not self.urls:
            raise forms.ValidationError("The list is empty. Paste addresses, or choose a file.")


def add_addresses(screen: TaskAdmin, request: HttpRequest, crawler: Crawler) -> HttpResponse:
    form = UrlListForm(crawler, posted(request), request.FILES or None)
    if not form.is_valid():
        return screen.show(request, "crawler/add_addresses", "Add addresses", crawler, form=form)
    crawl = control.index_urls(crawler, form.urls, request.user)
    if form.problems:
        messages.warning(request, f"Lines skipped: {len(form.problems):,}.")
    return redirect(admin_url(crawl, "change"))
