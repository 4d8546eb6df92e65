from ranking.models.derived import KnownWord, PageChange, Passage, SentenceModel
from ranking.models.log import AnsweredQuery, BlockedSuggestion, QueryDay, SiteDay, Vote

__all__ = [
    "AnsweredQuery",
    "BlockedSuggestion",
    "KnownWord",
    "PageChange",
    "Passage",
    "QueryDay",
    "SentenceModel",
    "SiteDay",
    "Vote",
]
