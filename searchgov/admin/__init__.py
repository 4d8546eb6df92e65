"""The Admin Center. Importing a module registers its screens."""

from searchgov.admin import (  # noqa: F401
    agencies,
    best_bets,
    checks,
    curation,
    keys,
    labels,
    members,
    sites,
    users,
)
