"""Short ways to make rows."""

from django.utils.text import slugify

from indexing import store
from indexing.extract.extracted import Extracted
from indexing.index.writer import send_changes
from indexing.models import Crawler, Page
from tenants.models import Agency, Role, SearchSite, Source, Type, User


def agency(name):
    return Agency.objects.create(name=name)


def member(agency, role=Role.ADMIN):
    user = User.objects.for_email(f"{role.label}@{slugify(agency.name)}.example.gov")
    agency.memberships.update_or_create(user=user, defaults={"role": role})
    return user


def site(agency, handle, *domains, **fields):
    made = SearchSite.objects.create(agency=agency, handle=handle, **{"name": handle, **fields})
    for prefix in domains:
        made.domains.create(prefix=prefix)
    return made


def crawler(agency, *homes, vouched=True, source="Website", type="Page", **fields):
    made = Crawler.objects.create(
        agency=agency,
        owner=member(agency),
        source=Source.objects.get_or_create(agency=agency, name=source)[0],
        type=Type.objects.get_or_create(agency=agency, name=type)[0],
        **{"name": f"crawler {Crawler.objects.count() + 1}", "delay": 0, **fields},
    )
    for url in homes:
        made.websites.create(url=url, vouched_url=url if vouched else "")
    return made


def indexed(crawler, pages, **page_fields):
    """Make pages searchable without a crawl: {"/fees": {"title": "Fees", "body": "…"}}."""
    made = []
    for path, fields in pages.items():
        url = path if "://" in path else f"https://www.example.gov{path}"
        labels = {"source": crawler.source, "type": crawler.type, "is_preview": crawler.is_preview}
        page, _ = Page.objects.update_or_create(
            crawler=crawler,
            url=url,
            defaults={"agency": crawler.agency, "status": "indexed", "found_by": "sitemap"}
            | labels
            | store.address_fields(url)
            | page_fields,
        )
        found = Extracted(**{"language": "en", **fields})
        made.append((page, store.content_for(page, store.stored_fields(found))))
    store.publish([content for _, content in made])
    send_changes()
    return [page for page, _ in made]
