from indexing.models.crawl import Crawl, Visit
from indexing.models.crawler import Crawler, LinkPattern, Website
from indexing.models.host import Host, RobotsFile
from indexing.models.index import IndexChange, Rebuild
from indexing.models.mail import OutgoingMail
from indexing.models.page import Content, Page
from indexing.models.record import Record

__all__ = [
    "Content",
    "Crawl",
    "Crawler",
    "Host",
    "IndexChange",
    "LinkPattern",
    "OutgoingMail",
    "Page",
    "Rebuild",
    "Record",
    "RobotsFile",
    "Visit",
    "Website",
]
