from typing import Any

from django.core.management import CommandError, CommandParser

from searchgov.management.base import ActionCommand
from searchgov.management.finding import find_site
from searchgov.workflows import relaunch
from tenants.models import AuditEntry, SearchSite


class Command(ActionCommand):
    help = "Clone a search site, make a clone live, go back, or switch a site off and on."
    name_help = "the site's handle"
    actions = ("clone", "go-live", "go-back", "deactivate", "activate")
    find = staticmethod(find_site)

    def add_action_arguments(self, parsers: dict[str, CommandParser]) -> None:
        parsers["clone"].add_argument("handle", help="for the clone")

    def clone(self, site: SearchSite, handle: str, **options: Any) -> str:
        """Make a sandbox with all of the site's settings."""
        return f"Cloned {site.handle}: {relaunch.clone(site, handle, self.actor).search_url}"

    def go_live(self, site: SearchSite, **options: Any) -> str:
        """Give a clone's settings to the site that it was cloned from."""
        if not hasattr(site, "sandbox"):
            raise CommandError(f"{site.handle} is not a clone.")
        relaunch.go_live(site.sandbox, self.actor)
        return f"{site.sandbox.live.handle} now has the settings of {site.handle}."

    def go_back(self, site: SearchSite, **options: Any) -> str:
        """Undo the last go-live on this site."""
        relaunch.go_back(site, self.actor)
        return f"{site.handle} has its earlier settings again."

    def deactivate(self, site: SearchSite, **options: Any) -> str:
        """Tell visitors that search is unavailable. Nothing is deleted."""
        return self._switch(site, False, "Deactivated")

    def activate(self, site: SearchSite, **options: Any) -> str:
        """Answer searches again."""
        return self._switch(site, True, "Activated")

    def _switch(self, site: SearchSite, is_active: bool, done: str) -> str:
        site.is_active = is_active
        site.save(update_fields=["is_active"])
        AuditEntry.record(self.actor, site, f"{done}.")
        return f"{done} {site.handle}."
