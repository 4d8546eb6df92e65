"""The Admin Center. Importing a module registers its screens."""

from searchgov.admin import best_bets, curation, keys, labels, sites  # noqa: F401
