import pytest

from indexing.extract.language import choose_language
from tests.indexing.extract.pages import SITE, extract

ENGLISH = "Find out how to apply for the permit that you need, and what to bring with you. " * 2
SPANISH = "Sepa cómo solicitar el permiso que usted necesita y los papeles para su cita. " * 2


@pytest.mark.parametrize(
    ("declared", "path", "text", "language"),
    [
        ("en-US", "/", ENGLISH, "en"),
        ("ES_mx", "/", "", "es"),
        ("Spanish", "/", "", "es"),
        ("zh-Hans", "/", "国际驾照申请", "zh"),
        ("ja", "/", "国際免許の申請", "ja"),
        ("uk", "/ru/", "Як отримати дозвіл " * 9, "uk"),
        ("en", "/es/ayuda", "Ayuda con su solicitud", "es"),
        ("en", "/fees-sp.html", "Ayuda con su solicitud", "es"),
        ("en", "/ayuda", SPANISH, "es"),
        ("en", "/help", "国際免許の申請はこちらからできます。" * 2, "ja"),
        ("en", "/help", ENGLISH + SPANISH, "en"),
        ("en", "/de/offices", ENGLISH, "en"),
        ("en", "/it/", "Help desk", "en"),
        ("en", "/offices", "Los Angeles, Las Vegas, El Paso, La Jolla, Del Mar " * 4, "en"),
        ("es", "/es/permisos", ENGLISH, "es"),
        ("", "/es/ayuda", SPANISH, "es"),
    ],
)
def test_a_tag_is_folded_and_checked_against_address_and_text(declared, path, text, language):
    assert choose_language(declared, SITE + path, text, "en") == language


@pytest.mark.parametrize("source", ["<p>Hola", '<html lang="{{lang}}">', f"<p>{ENGLISH}"])
def test_an_undeclared_page_takes_the_crawlers_language(source):
    assert extract(source, default_language="es").language == "es"


def test_language_is_declared_in_several_places():
    assert extract('<html xml:lang="fr-CA">').language == "fr"
    assert extract('<meta property="og:locale" content="es_US">').language == "es"
    assert extract("", headers={"content-language": "vi, en"}).language == "vi"
