"""What is the same on each of a site's pages."""

from dataclasses import dataclass
from zlib import crc32

from ranking.profile import Profile
from tenants.branding import text_colour
from tenants.models import Alert, SearchSite, SiteLink

PAGE_LANGUAGES = ("en", "es")


@dataclass(frozen=True)
class Look:
    header_text_colour: str
    home_url: str
    logo_url: str
    links: dict[str, list[SiteLink]]  # by place
    alert: Alert | None


def look_of(profile: Profile) -> Look:
    site = profile.site
    assert site
    links = list(site.links.all())
    # The address changes with the picture, so browsers may keep it.
    logo_url = f"/search/logo?affiliate={site.handle}&v={crc32(site.logo)}"
    return Look(
        header_text_colour=text_colour(site.header_colour),
        home_url=site.home_url or f"/search?affiliate={site.handle}",
        logo_url=logo_url if site.logo else "",
        links={place: [one for one in links if one.place == place] for place in SiteLink.Place},
        alert=Alert.objects.filter(site=site).first(),
    )


def page_language(site: SearchSite) -> str:
    """The language of our own words. A site in any other gets them in English."""
    return site.language if site.language in PAGE_LANGUAGES else "en"
