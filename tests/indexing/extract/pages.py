from indexing.extract.extracted import Download
from indexing.extract.html import extract_html

SITE = "https://www.example.gov"


def extract(source, path="/x/y/", **download):
    body = source if isinstance(source, bytes) else source.encode()
    return extract_html(Download(SITE + path, body, **download))
