"""Language codes."""

import re

from django.conf.locale import LANG_INFO


def main_language(tag: str) -> str:
    """ "en-US", "EN_gb" and "en" are all "en"."""
    return re.split(r"[-_]", tag.strip().lower())[0]


def language_choices() -> list[tuple[str, str]]:
    names = {code: info["name"] for code, info in LANG_INFO.items() if "-" not in code}
    # Languages that government sites often use and Django has no translation for.
    names |= {"zh": "Chinese", "ht": "Haitian Creole", "tl": "Tagalog", "so": "Somali"}
    names |= {"am": "Amharic", "hmn": "Hmong", "lo": "Lao", "ps": "Pashto", "gu": "Gujarati"}
    return sorted(((code, str(name)) for code, name in names.items()), key=lambda pair: pair[1])


def language_name(code: str) -> str:
    return str(dict(language_choices()).get(code, code))
