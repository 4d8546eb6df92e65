"""The screen on which an agency's admins invite people, change their roles and remove them."""

from typing import Any

from allauth.mfa.models import Authenticator
from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.shortcuts import redirect

from searchgov.admin.form_parts import posted
from searchgov.admin.tasks import TaskAdmin
from searchgov.workflows import people
from tenants.access import agency_ids, is_operator
from tenants.models import Membership, Role, User
from tenants.scoped_forms import OneAgencyForm

HAS_APP = Authenticator.objects.filter(type=Authenticator.Type.TOTP)


class InvitationForm(forms.ModelForm):
    email = forms.EmailField(
        label="Email address", max_length=254, help_text="We mail them a link to get started."
    )

    def clean(self) -> None:
        if {"agency", "email"} <= self.cleaned_data.keys():
            people.check_invitation(self.cleaned_data["agency"], self.cleaned_data["email"])


class SuccessorField(forms.ModelChoiceField):
    def __init__(self, admins: QuerySet[User]) -> None:
        hint = "This person owns crawlers. If they stop being an admin, this admin takes them over."
        super().__init__(admins, required=False, help_text=hint)


class RoleForm(OneAgencyForm):
    successor = SuccessorField(User.objects.none())

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["successor"] = SuccessorField(people.other_admins(self.instance))

    def clean(self) -> None:
        if self.cleaned_data.get("role", Role.ADMIN) < Role.ADMIN:
            actor = self.editor and self.editor[0]
            people.check_step_down(self.instance, self.cleaned_data.get("successor"), actor)


class RemovalForm(forms.Form):
    def __init__(self, data: Any, membership: Membership) -> None:
        super().__init__(data)
        if people.owned_crawlers(membership):
            self.fields["successor"] = SuccessorField(people.other_admins(membership))


@admin.register(Membership)
class MemberAdmin(TaskAdmin):
    """It shows nothing of an account but its address until the person has come."""

    edit_role = Role.ADMIN
    purpose = "The people who can sign in to your agency. Add a member to mail them an invitation."
    list_display = ["address", "agency", "role", "status"]
    list_filter = ["agency", "role"]
    search_fields = ["user__email"]
    actions = ["invite_again", "reset_second_factor"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        rows = super().get_queryset(request).select_related("user", "agency")
        return rows.annotate(has_app=Exists(HAS_APP.filter(user=OuterRef("user"))))

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)  # each removal may need a successor
        return actions

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None:
            return ["agency", "email", "role"]
        asks = self.has_change_permission(request, obj) and people.owned_crawlers(obj)
        return ["agency", "address", "status", "role", *(["successor"] if asks else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["agency", "address", "status"] if obj else []

    def get_form(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:  # type: ignore[override]
        return super().get_form(request, obj, form=RoleForm if obj else InvitationForm, **kwargs)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        context = {"title": "Invite a member", "show_save_and_continue": False}
        return super().add_view(request, form_url, context)

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> Membership:
        membership, given = super().save_form(request, form, change), form.cleaned_data
        if not change:
            form.instance = people.invite(
                given["agency"], given["email"], given["role"], request.user
            )
        elif "role" in form.changed_data:
            people.change_role(membership, Role(given["role"]), request.user, given["successor"])
        return form.instance

    def audit(self, request: HttpRequest, row: Any, change: str) -> None:
        """The workflow has done so."""

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        membership = self.get_row(request, object_id, Role.ADMIN)
        form = RemovalForm(posted(request), membership)
        if form.is_valid():
            try:
                people.remove(membership, request.user, form.cleaned_data.get("successor"))
            except ValidationError as error:
                form.add_error(None, error)
            else:
                messages.success(request, f"Removed {membership.user} from {membership.agency}.")
                has_left = membership.user == request.user
                return redirect(f"admin:{'index' if has_left else 'tenants_membership_changelist'}")
        return self.show(request, "people/remove", f"Remove {membership}", membership, form=form)

    @admin.action(description="Send the invitation again")
    def invite_again(self, request: HttpRequest, rows: QuerySet[Membership]) -> None:
        for membership in rows:
            if not membership.is_invited:
                messages.info(request, f"{membership.user} has joined already.")
                continue
            try:
                people.invite_again(membership, request.user)
            except ValidationError as error:
                messages.error(request, f"{membership.user} was not invited again. {error.message}")
            else:
                messages.success(request, f"Invited {membership.user} again.")

    @admin.action(description="Reset two-step sign-in (for a lost phone)")
    def reset_second_factor(self, request: HttpRequest, rows: QuerySet[Membership]) -> None:
        reset_second_factors(request, {membership.user for membership in rows})

    @admin.display(description="Email address", ordering="user__email")
    def address(self, membership: Membership) -> str:
        return membership.user.email

    @admin.display
    def status(self, membership: Any) -> str:
        if membership.is_invited:
            return "Invited"
        if not membership.user.is_active:
            return "Blocked by an operator"
        return "Active, with two-step sign-in" if membership.has_app else "Active"


def reset_second_factors(request: HttpRequest, users: Any) -> None:
    for user in users:
        try:
            if not _answers_for(request.user, user):
                raise ValidationError(f"Only an operator can reset two-step sign-in for {user}.")
            people.reset_second_factor(user, request.user)
        except ValidationError as error:
            messages.error(request, error.message)
        else:
            messages.success(request, f"Reset two-step sign-in for {user}.")


def _answers_for(manager: Any, user: User) -> bool:
    """Whether the account opens nothing but agencies that the manager runs. Never one's own,
    or a browser left signed in would be enough to shed the second factor."""
    if manager == user:
        return False
    ours = user.memberships.filter(agency__in=agency_ids(manager, Role.ADMIN), is_invited=False)
    return is_operator(manager) or (
        not user.is_operator and ours.count() == user.memberships.count()
    )
