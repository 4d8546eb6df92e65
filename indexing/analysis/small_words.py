"""Words of grammar and of asking, rather than of subject. They count for little."""

_LISTS = {
    "en": """a about am an and any are as at be been being but by can could did do does for from
        had has have how i if im in into is it its me my of on or our should so than that the their
        them then there these they this those to was we were what whats when where which who whom
        why will with would you your
        find get know need needs out please tell want""",
    "es": """a al como con cual cuales cuando de del donde el en es esta este hay la las lo los me
        mi mis o para por puede puedo que quien se si son su sus tengo tu un una y yo
        hago necesito quiero saber""",
    "fr": """a au aux avec c ce ces comment d dans de des du elle en est et il j je l la le les ma
        mes mon ou par pour puis qu quand que quel quelle qui sont sur un une vos votre vous""",
    "de": """am auf das dem den der die ein eine einen fur ich im in ist kann mein meine meinen mit
        oder sie sind und von wann was wer wie wo zu""",
    "pt": "a ao as com como da das de do dos e em eu meu minha na no o onde os ou para por que um",
    "it": "a al che come con da del della di dove e i il in l la le lo mia mio o per un una",
}
_SMALL_WORDS = {language: frozenset(text.split()) for language, text in _LISTS.items()}


def small_words(language: str) -> frozenset[str]:
    return _SMALL_WORDS.get(language, frozenset())
