"""A site's best bets."""

from functools import cached_property
from typing import Any, cast

from django.db.models import QuerySet
from rest_framework import serializers

from searchgov.federated.resource import Resource, described
from tenants.models import AuditEntry, BestBet, BestBetLink, SearchSite

MAX_KEYWORDS = 1000
MAX_LINKS = 100


class BestBetLinkSerializer(serializers.ModelSerializer):
    class Meta:
        model = BestBetLink
        fields = ["title", "url"]


class BestBetSerializer(serializers.ModelSerializer):
    keywords = serializers.ListField(
        source="keyword_list",
        child=serializers.CharField(max_length=255),
        max_length=MAX_KEYWORDS,
        required=False,
    )
    links = BestBetLinkSerializer(many=True, required=False, max_length=MAX_LINKS)  # type: ignore[call-arg]

    class Meta:
        model = BestBet
        fields = ["id", "title", "url", "description", "keywords", "keywords_only"]
        fields += ["starts_on", "ends_on", "is_active", "links"]


@described()
class BestBets(Resource):
    """Recommended pages, shown above a site's results. An update leaves omitted fields alone."""

    noun = "best_bet"
    shown_as = BestBetSerializer
    id_field = "pk"

    @cached_property
    def site(self) -> SearchSite:
        self.refuse_limited_key()
        return cast(SearchSite, self.own_site(self.kwargs["site"]).site)

    def rows(self) -> QuerySet[BestBet]:
        return self.site.best_bets.prefetch_related("links")

    def write(self, sent: dict[str, Any], row: BestBet | None = None) -> BestBet:
        bet = row or BestBet(site=self.site)
        fields = BestBetSerializer(partial=bool(row)).run_validation(sent)
        if "keyword_list" in fields:
            fields["keywords"] = ", ".join(fields.pop("keyword_list"))
        links = fields.pop("links", None)
        vars(bet).update(fields)
        bet.full_clean()
        bet.save()
        if links is not None:
            bet.links.all().delete()
            for link in (BestBetLink(best_bet=bet, **one) for one in links):
                link.full_clean()
                link.save()
        AuditEntry.record(self.actor, bet, "Changed." if row else "Added.")
        return self.rows().get(pk=bet.pk)

    def remove(self, row: BestBet) -> None:
        AuditEntry.record(self.actor, row, "Deleted.")
        row.delete()
