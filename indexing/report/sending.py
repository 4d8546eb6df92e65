"""Mailing a run's report to the crawler's owner."""

import io
import zipfile

from django.conf import settings

from indexing.mail import mail
from indexing.models import Crawl, Visit
from indexing.report.summary import how_to_allow, summarise
from indexing.report.table import file_name, report_lines

ZIP_ABOVE_BYTES = 2 * 1024 * 1024
LINK_ABOVE_BYTES = 7 * 1024 * 1024  # mail servers often refuse 10 MB, and encoding adds a third


def mail_if_wanted(crawl: Crawl) -> None:
    # Whoever asks for one address is watching it.
    is_one_address = (
        crawl.extent == Crawl.Extent.LISTED
        and not crawl.visits.filter(kind=Visit.Kind.PAGE, hops=0)[1:2]
    )
    has_problems = crawl.problem or crawl.visits.filter(change=Visit.Change.BROKE).exists()
    if not is_one_address and (has_problems or not crawl.crawler.mail_only_problems):
        mail_report(crawl)


def mail_report(crawl: Crawl) -> None:
    summary = summarise(crawl)
    headline = {
        Crawl.State.FAILED.value: "the crawl failed",
        Crawl.State.HELD.value: f"{summary.held:,} changes need your approval",
    }.get(crawl.state, str(summary))
    attachment = _attachment(crawl)
    context = {
        "crawl": crawl,
        "summary": summary,
        "allow": crawl.is_blocked and how_to_allow(),
        "attachment": attachment[0],
        "crawl_url": f"{settings.PUBLIC_URL}/admin/indexing/crawl/{crawl.pk}/change/",
    }
    subject = f"Crawl report for {crawl.crawler}: {headline}"
    mail(crawl.crawler.owner.email, subject, "crawl_report", context, attachment)


def _attachment(crawl: Crawl) -> tuple[str, bytes]:
    name, table = file_name(crawl), b"".join(report_lines(crawl))
    if len(table) <= ZIP_ABOVE_BYTES:
        return name, table
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, table)
    return (f"{name}.zip", packed.getvalue()) if packed.tell() <= LINK_ABOVE_BYTES else ("", b"")
