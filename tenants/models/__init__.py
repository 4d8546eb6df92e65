from tenants.models.agency import Agency, Membership
from tenants.models.audit import AuditEntry
from tenants.models.best_bets import BestBet, BestBetLink
from tenants.models.curation import Alert, RoutedQuery, Synonym
from tenants.models.keys import ApiKey
from tenants.models.owned import Owned, Role, Setting
from tenants.models.scope import Collection, Domain
from tenants.models.site import SearchSite, SiteLink
from tenants.models.sources import Source, Type
from tenants.models.takedown import Takedown
from tenants.models.user import SignInLink, User

__all__ = [
    "Agency",
    "Alert",
    "ApiKey",
    "AuditEntry",
    "BestBet",
    "BestBetLink",
    "Collection",
    "Domain",
    "Membership",
    "Owned",
    "Role",
    "RoutedQuery",
    "SearchSite",
    "Setting",
    "SignInLink",
    "SiteLink",
    "Source",
    "Synonym",
    "Takedown",
    "Type",
    "User",
]
