"""What the readers of each format give back."""

from typing import TypedDict

from indexing.extract.extracted import Problem


class Part(TypedDict, total=False):
    """A piece of a document. Readers yield each as it is read, so a later crash loses nothing."""

    file_type: str
    title: str
    heading: str
    description: str
    keywords: str
    language: str
    created: str
    modified: str
    page: int  # orders the texts
    text: str
    links: list[tuple[str, str]]  # address and text
    problem: Problem
    web_page: str  # all that was extracted from large HTML, as JSON
