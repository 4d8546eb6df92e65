import base64
import secrets

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from tenants.branding import validate_colour, validate_link_colour
from tenants.languages import language_choices
from tenants.models.agency import Agency
from tenants.models.owned import Setting, WebURLField
from tenants.models.sources import Source


def new_access_key() -> str:
    return base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()


def weight_field(name: str, default: float) -> models.FloatField:
    limits = [MinValueValidator(0.1), MaxValueValidator(50)]
    return models.FloatField(f"{name} weight", default=default, validators=limits)


class SearchSite(Setting):
    """One search box: what it finds, how it ranks and how its results page looks."""

    agency = models.ForeignKey(Agency, models.CASCADE, related_name="sites")
    name = models.CharField(max_length=150, help_text="Shown at the top of the results page.")
    handle = models.CharField(
        max_length=33,
        unique=True,
        validators=[
            RegexValidator(
                r"\A[a-z0-9._-]{2,33}\Z",
                "Use 2 to 33 lower-case letters, digits, dots, hyphens or underscores.",
            )
        ],
        help_text="Names this site in search addresses. Moving from Search.gov? Keep your handle.",
    )
    language = models.CharField(
        max_length=8,
        default="en",
        choices=language_choices,
        help_text="Only pages in this language are found.",
    )
    access_key = models.CharField(
        max_length=100,
        default=new_access_key,
        help_text="Programs send this to the results API. Moving from Search.gov? Paste your key.",
    )
    is_active = models.BooleanField(
        "active", default=True, help_text="An inactive site tells visitors that it is unavailable."
    )

    pushed_sources = models.ManyToManyField(
        Source,
        blank=True,
        related_name="+",
        verbose_name="include pushed records from",
        help_text="Records sent through the API show only if their Source is chosen here.",
    )
    hidden_sources = models.ManyToManyField(
        Source,
        blank=True,
        related_name="+",
        verbose_name="leave out crawled pages from",
        help_text="Crawled pages in this site's Domains show unless their Source is chosen here.",
    )

    home_url = WebURLField(
        "home page", blank=True, help_text="Where the name and logo on the results page lead."
    )
    logo = models.BinaryField(default=b"", blank=True)  # from branding.clean_logo
    header_colour = models.CharField(
        max_length=7,
        default="#162e51",
        validators=[validate_colour],
        help_text="Behind the name and logo. The text on it turns black or white to suit.",
    )
    link_colour = models.CharField(
        max_length=7,
        default="#005ea2",
        validators=[validate_link_colour],
        help_text="For links and buttons. It must be dark enough to read.",
    )
    shows_banner = models.BooleanField(
        "show the official-site banner",
        default=False,
        help_text="“An official website of the United States government”. For federal sites only.",
    )
    has_type_ahead = models.BooleanField("suggest searches while visitors type", default=True)
    no_results_message = models.CharField(
        max_length=500,
        blank=True,
        help_text="Shown with the search tips when nothing is found, such as a number to call.",
    )

    title_weight = weight_field("title", 8)
    keywords_weight = weight_field("keywords", 4)
    description_weight = weight_field("description", 4)
    body_weight = weight_field("body", 1)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name if self.name == self.handle else f"{self.name} ({self.handle})"

    @property
    def search_url(self) -> str:
        return f"{settings.PUBLIC_URL}/search?affiliate={self.handle}"


class SiteLink(Setting):
    """A link on the results page."""

    class Place(models.TextChoices):
        HEADER = "header"
        FOOTER = "footer"
        NO_RESULTS = "no_results", "When nothing is found"

    agency_path = "site__agency"

    site = models.ForeignKey(SearchSite, models.CASCADE, related_name="links")
    place = models.CharField(max_length=10, choices=Place, default=Place.HEADER)
    title = models.CharField(max_length=100)
    url = WebURLField("address")

    class Meta:
        ordering = ["id"]
        verbose_name = "results page link"

    def __str__(self) -> str:
        return self.title
