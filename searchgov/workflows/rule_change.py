"""Which of a crawler's searchable pages a change to its rules would drop."""

from dataclasses import dataclass, field

from indexing.crawl.rules import Rules
from indexing.models import Page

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
    written = [*crawler.allowed_prefixes.split(), "|", *crawler.deny_patterns.split()]
    return " ".join([*websites, "|", *written, "|", str(crawler.max_depth)])


def dropped_by(rules: Rules) -> Dropped:
    dropped = Dropped()
    served = Page.objects.filter(crawler=rules.crawler, status=Page.Status.INDEXED)
    for url, depth in served.order_by("url").values_list("url", "depth").iterator(5000):
        dropped.among += 1
        if refusal := rules.refusal(url, depth):
            dropped.count += 1
            if len(dropped.examples) < MAX_EXAMPLES:
                dropped.examples.append((url, refusal.detail))
    return dropped
