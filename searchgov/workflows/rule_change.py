"""Which of a crawler's searchable pages a change to its rules would drop."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Q

from indexing.crawl.rules import Rules
from indexing.models import Page
from tenants.lists import lines

MAX_EXAMPLES = 200


@dataclass
class Dropped:
    count: int = 0
    among: int = 0
    examples: list[tuple[str, str]] = field(default_factory=list)  # an address, and why it goes

    @property
    def more(self) -> int:
        return self.count - len(self.examples)


def limits(rules: Rules) -> str:
    """The same for any two sets of rules that admit the same addresses."""
    crawler, websites = rules.crawler, sorted(website.url for website in rules.websites)
    written = map(lines, [crawler.allowed_prefixes, crawler.deny_patterns])
    return repr([websites, *written, crawler.max_depth])


def dropped_by(rules: Rules) -> Dropped:
    served = Page.objects.filter(crawler=rules.crawler, status=Page.Status.INDEXED)
    dropped = Dropped(among=served.count())
    suspects = served.filter(_may_be_refused(rules)).order_by("url")
    for url, depth in suspects.values_list("url", "depth").iterator(5000):
        if refusal := rules.refusal(url, depth):
            dropped.count += 1
            if len(dropped.examples) < MAX_EXAMPLES:
                dropped.examples.append((url, refusal.detail))
    return dropped


def _may_be_refused(rules: Rules) -> Q:
    """Lets the database pass over the pages that plainly stay, which are usually nearly all."""
    crawler = rules.crawler
    suspect = ~_under(str(website.address) for website in rules.websites)
    if crawler.allowed_prefixes:
        suspect |= ~_under(lines(crawler.allowed_prefixes))
    for pattern in lines(crawler.deny_patterns):
        longest_text = max(pattern.removesuffix("$").split("*"), key=len)
        suspect |= Q(url__icontains=longest_text) | Q(url__contains="%")
    return suspect if crawler.max_depth is None else suspect | Q(depth__gt=crawler.max_depth)


def _under(prefixes: Iterable[str]) -> Q:
    return Q(*(Q(url_key__startswith=f"{prefix}/") for prefix in prefixes), _connector=Q.OR)
