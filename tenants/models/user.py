from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").strip().lower())

    def for_email(self, email: str) -> "User":
        """The user with this address, created without a password if there is none."""
        user = self.filter(email=email.strip().lower()).first()
        if user is None:
            user = self.model(email=email.strip())
            user.set_unusable_password()
            user.full_clean()
            user.save()
        return user


class User(AbstractBaseUser):
    """A person who signs in. Rights come from memberships, not from Django's permissions."""

    email = models.EmailField(unique=True)
    name = models.CharField(max_length=150, blank=True)
    is_active = models.BooleanField("may sign in", default=True)
    is_operator = models.BooleanField(
        "operator", default=False, help_text="Runs this service, and can see every agency."
    )
    session_epoch = models.PositiveIntegerField(default=0, editable=False)

    objects = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"
    is_staff = True  # everyone who can sign in works in the admin

    class Meta:
        ordering = ["email"]

    def __str__(self) -> str:
        return self.email

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.clean()
        super().save(*args, **kwargs)

    def clean(self) -> None:
        self.email = self.email.lower()

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}:{self.session_epoch}"

    def end_sessions(self) -> None:
        self.session_epoch += 1
        self.save(update_fields=["session_epoch"])

    def has_perm(self, perm: str, obj: object = None) -> bool:
        """Screens that are not scoped by agency are for operators alone."""
        return self.is_active and self.is_operator

    def has_module_perms(self, app_label: str) -> bool:
        return self.has_perm(app_label)


class SignInLink(models.Model):
    """A sign-in link that has not been used. Only a hash of its secret is kept."""

    digest = models.CharField(max_length=64, primary_key=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"
