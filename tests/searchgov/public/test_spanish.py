import ast
import gettext
import re

from django.conf import settings
from django.utils.translation import templatize

CALL = re.compile(r"""(?:\b_|gettext(?:_lazy)?)\(u?("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')""")


def test_no_string_lacks_spanish_in_the_compiled_catalogue():
    templates = (settings.ASSETS / "templates/search").glob("*.html")
    sources = [templatize(path.read_text()) for path in templates]
    sources += [path.read_text() for path in (settings.PACKAGE / "public").glob("*.py")]
    strings = {ast.literal_eval(found) for source in sources for found in CALL.findall(source)}
    spanish = gettext.translation("django", settings.LOCALE_PATHS[0], ["es"])
    assert {"Advanced search", "Past week", "%(total)s result"} <= strings
    assert [text for text in strings if spanish.gettext(text) == text] == []
