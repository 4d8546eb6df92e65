from django.urls import URLPattern, path

from searchgov.federated.base import Endpoint, NoSuchPath
from searchgov.federated.best_bets import BestBets
from searchgov.federated.labels import Sources, Types
from searchgov.federated.oauth import Tokens
from searchgov.federated.records import BulkRecords, Records
from searchgov.federated.unified_search import UnifiedSearch

GUIDE = "api/v2/guide"
CONTENT = f"{GUIDE}/external_content"


def endpoint(route: str, view: type[Endpoint], **actions: str) -> list[URLPattern]:
    """Also with ".json", which node-zendesk appends."""
    return [
        path(f"{route}.json", view.as_view(dict(actions), schema=None)),
        path(route, view.as_view(dict(actions))),
    ]


def resource(route: str, view: type[Endpoint], id_type: str = "slug") -> list[URLPattern]:
    return [
        *endpoint(route, view, get="list", post="create"),
        *endpoint(f"{route}/<{id_type}:id>", view, get="retrieve", put="update", delete="destroy"),
    ]


urlpatterns = [
    *endpoint("oauth/tokens", Tokens, post="create"),
    *endpoint(f"{GUIDE}/search", UnifiedSearch, get="retrieve"),
    *endpoint(f"{CONTENT}/records/bulk", BulkRecords, post="create"),
    *resource(f"{CONTENT}/records", Records),
    *resource(f"{CONTENT}/sources", Sources),
    *resource(f"{CONTENT}/types", Types),
    *resource(f"{GUIDE}/sites/<str:site>/best_bets", BestBets, id_type="int"),
    path(f"{GUIDE}/<path:rest>", NoSuchPath.as_view({"get": "initial"}, schema=None)),
]
