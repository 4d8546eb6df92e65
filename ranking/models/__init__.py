from ranking.models.log import AnsweredQuery, BlockedSuggestion, QueryDay, SiteDay, Vote

__all__ = ["AnsweredQuery", "BlockedSuggestion", "QueryDay", "SiteDay", "Vote"]
