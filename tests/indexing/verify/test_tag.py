import pytest

from indexing.verify.tag import TAG_NAME, Tags, find_tags

TAG = f'<meta name="{TAG_NAME}" content="abc">'


@pytest.mark.parametrize(
    "page",
    [
        f"<html><head>{TAG}</head><body>Hello</body></html>",
        f"<!doctype html><title>No head tag</title>{TAG}<p>Hello",
        f"<HEAD><META CONTENT=' abc ' NAME={TAG_NAME.upper()} /></HEAD>",
        f'<html><head><img src="pixel.gif"><div id="x"></div>{TAG}</head><body>',
        f'<head><noscript><img src="pixel.gif"></noscript>{TAG}</head><body>',
        f"<b>Warning</b>: deprecated<html><head>{TAG}</head><body>",
        f"<head><script>write('</head><body>')</script><!-- <body> -->{TAG}</head><body>",
        f"<head>stray words{TAG}<body>",
    ],
)
def test_a_tag_in_the_head_as_written_counts(page):
    assert find_tags(page.encode(), "text/html") == Tags(in_head=["abc"])


@pytest.mark.parametrize(
    "page",
    [
        f"<html><head></head><body>{TAG}</body></html>",
        f"<head></head><body><p>A comment: <head>{TAG}</head><body>",
        f"<title>No head tag</title><p>A comment: {TAG}</head><body>",
        f"<title>No head tag</title><p>A comment: <head>{TAG}</head>",
        f"<head><title>Never closed</title><main>{TAG}</head></main>",
        f"<head></head>A comment: {TAG}",
        f"<header>{TAG}</header>",
    ],
)
def test_a_tag_in_the_body_is_told_apart(page):
    assert find_tags(page.encode(), "text/html") == Tags(in_body=["abc"])


@pytest.mark.parametrize(
    "wrapper",
    ["<!-- {} -->", "<script>'{}'</script>", "<title>{}</title>", "<template>{}</template>"],
)
def test_a_tag_that_is_only_quoted_is_not_found(wrapper):
    assert find_tags(f"<head>{wrapper.format(TAG)}</head>".encode(), "text/html") == Tags()


def test_several_tags_are_found_in_any_encoding():
    page = f"<head>{TAG}{TAG.replace('abc', 'def')}</head>"
    assert find_tags(page.encode("utf-16"), "text/html").in_head == ["abc", "def"]


def test_an_empty_page_has_no_tags():
    assert find_tags(b"", "") == Tags()
