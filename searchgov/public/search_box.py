"""The HTML that an agency pastes into its own pages."""

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation

from searchgov.public.look import page_language
from tenants.models import SearchSite


def search_box_html(site: SearchSite) -> str:
    """Plain text, not marked safe: a template shows it as source."""
    with translation.override(page_language(site)):
        context = {"site": site, "host": settings.PUBLIC_URL}
        return render_to_string("search/embed.html", context).strip()
