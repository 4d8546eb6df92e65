"""Filling in an admin form as a browser would."""

import lxml.html


def submit(client, url, /, **changes):
    """Open the screen, change some fields of its main form, and send it."""
    page = lxml.html.fromstring(client.get(url).text)
    form = page.xpath("//*[@id='content']//form[@method='post']")[0]
    return client.post(url, dict(form.form_values()) | changes)


def text_of(response):
    return " ".join(lxml.html.fromstring(response.text).text_content().split())
