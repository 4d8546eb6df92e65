from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString

from ranking.results import MARK_END, MARK_START

register = template.Library()


@register.filter
def marked(text: str) -> SafeString:
    """A title or snippet with the query's words in bold."""
    return SafeString(escape(text).replace(MARK_START, "<strong>").replace(MARK_END, "</strong>"))
