"""What the owner could change for better results or lighter crawls."""

from django.db.models import Count, Q

from indexing.models import Content, Crawl, Visit

MIN_PAGES = 3  # fewer say nothing about a server's habits

SERVER_HABITS = {
    "ignored_conditions": "Your server sent {:,} unchanged pages in full: it ignores conditional "
    "requests (If-Modified-Since and If-None-Match). Answering 304 would spare it the work.",
    "restamped": "Your server stamps pages as new: {:,} unchanged pages came with a later "
    "Last-Modified date. Send the date of the last edit, and answer If-Modified-Since with 304.",
    "no_validators": "Your server sent {:,} unchanged pages with no ETag or Last-Modified header, "
    "so we cannot make conditional requests and must download them on each visit.",
}
GAPS = {
    "undated": (
        Q(published=None, updated=None),
        "no date, so date filters and date order cannot use them. Add article:modified_time.",
    ),
    "undescribed": (Q(description=""), "no description. Add a description meta tag."),
    "no_main": (
        Q(has_main=False),
        "no <main> element, so menu text may be searched with them. Add one, or set “index only”.",
    ),
}


def advice(crawl: Crawl) -> list[str]:
    notes = list(crawl.visits.filter(kind=Visit.Kind.CUT).values_list("detail", flat=True)[:20])
    for habit, text in SERVER_HABITS.items():
        if crawl.tallies.get(habit, 0) >= MIN_PAGES:
            notes.append(text.format(crawl.tallies[habit]))
    if crawl.extent != Crawl.Extent.LISTED:
        pages = Content.objects.filter(page__crawler=crawl.crawler, file_type="html")
        counts = pages.aggregate(
            all=Count("pk"), **{name: Count("pk", filter=gap) for name, (gap, _) in GAPS.items()}
        )
        notes += [
            f"{counts[name]:,} of {counts['all']:,} web pages have {text}"
            for name, (_, text) in GAPS.items()
            if counts[name]
        ]
    return notes
