import secrets
from datetime import time
from typing import Any

from cssselect import SelectorError
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from indexing.crawl import timetable
from indexing.extract.main_content import compile_selector
from indexing.verify.coverage import refuse_public_suffix
from indexing.verify.tag import TAG_NAME
from tenants.addresses import Address, address_of, clean_prefix, clean_url
from tenants.languages import language_choices
from tenants.lists import lines
from tenants.models import Agency, Owned, Role, SearchSite, Setting, Source, Type, User
from tenants.models.owned import WebURLField


def new_token() -> str:
    return secrets.token_hex(16)


def validate_selector(selector: str) -> None:
    try:
        compile_selector(selector)
    except SelectorError as error:
        raise ValidationError(f"This is not a CSS selector that we can use: {error}") from None


class Crawler(Setting):
    class QueryPolicy(models.TextChoices):
        KEEP = "keep", "Keep all but tracking parameters"
        NAMED = "named", "Keep only the parameters named below"
        IGNORE = "ignore", "Ignore everything after the ?"

    agency = models.ForeignKey(Agency, models.CASCADE, related_name="crawlers")
    name = models.CharField(max_length=150)
    owner = models.ForeignKey(
        User, models.PROTECT, related_name="crawlers", help_text="This admin gets the reports."
    )
    source = models.ForeignKey(Source, models.RESTRICT, related_name="crawlers")
    type = models.ForeignKey(Type, models.RESTRICT, related_name="crawlers")
    token = models.CharField(max_length=32, default=new_token, editable=False)
    mail_only_problems = models.BooleanField("mail only about problems", default=False)

    use_sitemaps = models.BooleanField("read sitemaps", default=True)
    sitemap_urls = models.TextField(
        "sitemaps",
        blank=True,
        help_text="One per line. Leave empty to use those in robots.txt or at the usual paths.",
    )
    follow_links = models.BooleanField(
        default=False, help_text="Also find pages by following links, from the home page on."
    )
    start_urls = models.TextField(
        "start pages",
        blank=True,
        help_text="One per line. Fetched on every run, so list your news pages here.",
    )
    max_depth = models.PositiveSmallIntegerField(
        "link depth limit", null=True, blank=True, help_text="Clicks from a start page."
    )
    allowed_prefixes = models.TextField(
        "crawl only",
        blank=True,
        help_text="Hosts or folders, one per line. Leave empty to crawl all that is verified.",
    )
    deny_patterns = models.TextField(
        "never crawl",
        blank=True,
        help_text="One per line. An address that contains one is left out; * stands for any "
        "text and a final $ for the end, as in /print/ or *.xls$",
    )
    query_policy = models.CharField(
        "parameters in links", max_length=6, choices=QueryPolicy, default=QueryPolicy.KEEP
    )
    query_parameters = models.CharField(
        "parameters to keep", max_length=500, blank=True, help_text="Such as: id, page"
    )

    keep_selector = models.CharField(
        "index only",
        max_length=500,
        blank=True,
        validators=[validate_selector],
        help_text="A CSS selector, such as #content. Changing it refetches the pages.",
    )
    drop_selector = models.CharField(
        "never index",
        max_length=500,
        blank=True,
        validators=[validate_selector],
        help_text="A CSS selector, such as .sidebar, .share-buttons",
    )
    language = models.CharField(
        max_length=8,
        default="en",
        choices=language_choices,
        help_text="The language of pages that declare none.",
    )
    force_language = models.BooleanField(
        "use it for every page", default=False, help_text="For a site whose tags are wrong."
    )

    delay = models.FloatField(
        "seconds between requests",
        default=1,
        validators=[MinValueValidator(0), MaxValueValidator(60)],
        help_text="A slower Crawl-delay in robots.txt wins.",
    )
    run_at = models.TimeField("run daily at", default=time(4), help_text="In your agency's zone.")
    window_start = models.TimeField("crawl only from", null=True, blank=True)
    window_end = models.TimeField(
        "until", null=True, blank=True, help_text="An unfinished crawl resumes in the next window."
    )
    min_revisit_hours = models.PositiveIntegerField(
        "revisit changing pages after (hours)", default=48, validators=[MinValueValidator(1)]
    )
    max_revisit_hours = models.PositiveIntegerField(
        "revisit settled pages after (hours)", default=240, validators=[MaxValueValidator(24 * 92)]
    )
    is_paused = models.BooleanField("paused", default=False, editable=False)
    next_run_at = models.DateTimeField("next run", editable=False)

    is_preview = models.BooleanField(
        "preview crawler",
        default=False,
        help_text="For a staging host. Its pages show only on the sites chosen below.",
    )
    preview_sites = models.ManyToManyField(SearchSite, blank=True, related_name="preview_crawlers")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["agency", "name"], name="one_crawler")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self.next_run_at or self.next_run_at > timezone.now():
            self.next_run_at = timetable.next_run(self, timezone.now())
        super().save(*args, **kwargs)
        labels = {"source": self.source_id, "type": self.type_id, "is_preview": self.is_preview}
        self.pages.exclude(**labels).update(**labels)

    def clean(self) -> None:
        errors: dict[str, Any] = {}
        for name, clean_line in [
            ("sitemap_urls", clean_url),
            ("start_urls", clean_url),
            ("allowed_prefixes", clean_prefix),
        ]:
            try:
                setattr(self, name, "\n".join(map(clean_line, lines(getattr(self, name)))))
            except ValidationError as error:
                errors[name] = error
        if (self.window_start is None) != (self.window_end is None):
            errors["window_end"] = "Give both ends of the window, or neither."
        if (self.min_revisit_hours or 0) > (self.max_revisit_hours or 0):
            errors["max_revisit_hours"] = "This cannot be shorter than for changing pages."
        if self.owner_id and self.agency_id:
            admins = self.agency.memberships.filter(role=Role.ADMIN)
            if not admins.filter(user=self.owner_id).exists():
                errors["owner"] = "The owner must be an admin of this agency."
        if errors:
            raise ValidationError(errors)

    @property
    def verification_tag(self) -> str:
        return f'<meta name="{TAG_NAME}" content="{self.token}">'


class Website(Owned):
    """A host or folder that a crawler may crawl once the agency has proved its right to."""

    agency_path = "crawler__agency"

    crawler = models.ForeignKey(Crawler, models.CASCADE, related_name="websites")
    url = WebURLField(
        "home page",
        validators=[refuse_public_suffix],
        help_text="The tag on a host's home page proves that host and its subdomains. "
        "On a folder's home page it proves that folder.",
    )
    # The address is kept, not a flag, so that editing the URL ends the operator's word.
    vouched_url = models.TextField(blank=True, editable=False)
    verified_at = models.DateTimeField("last verified", null=True, editable=False)
    problem = models.TextField(blank=True, editable=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["crawler", "url"], name="one_website")]

    def __str__(self) -> str:
        return self.url

    def save(self, *args: Any, **kwargs: Any) -> None:
        if Website.objects.filter(pk=self.pk).exclude(url=self.url).exists():
            self.verified_at, self.problem = None, ""  # they were about the old address
        super().save(*args, **kwargs)

    @property
    def address(self) -> Address:
        return address_of(self.url)

    @property
    def is_vouched(self) -> bool:
        return self.vouched_url == self.url

    @property
    def is_verified(self) -> bool:
        return self.is_vouched or self.verified_at is not None


class LinkPattern(Owned):
    """A family of addresses that link to each other, watched in case it is endless."""

    agency_path = "crawler__agency"

    crawler = models.ForeignKey(Crawler, models.CASCADE, related_name="link_patterns")
    pattern = models.TextField()
    words = models.BinaryField(default=b"")  # a bit set of the words seen on its pages
    followed = models.PositiveIntegerField(default=0)
    followed_in_vain = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["crawler", "pattern"], name="one_pattern")]

    def __str__(self) -> str:
        return self.pattern
