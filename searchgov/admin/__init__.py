"""The Admin Center. Importing a module registers its screens."""

from searchgov.admin import (  # noqa: F401
    agencies,
    best_bets,
    checks,
    crawlers,
    crawls,
    curation,
    keys,
    labels,
    members,
    pages,
    sites,
    takedowns,
    users,
)
