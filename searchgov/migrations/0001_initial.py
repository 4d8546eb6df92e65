import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import tenants.models.owned


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tenants", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="EarlierSettings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("settings", models.JSONField()),
                ("change", models.TextField()),
                ("actor", models.CharField(max_length=300)),
                ("replaced_at", models.DateTimeField(auto_now_add=True)),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="earlier_settings",
                        to="tenants.searchsite",
                    ),
                ),
            ],
            options={
                "verbose_name": "earlier settings",
                "verbose_name_plural": "earlier settings",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Sandbox",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                (
                    "live",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sandboxes",
                        to="tenants.searchsite",
                    ),
                ),
                (
                    "site",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sandbox",
                        to="tenants.searchsite",
                    ),
                ),
            ],
            options={
                "verbose_name": "link between a sandbox and its live site",
                "verbose_name_plural": "links between a sandbox and its live site",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="SavedCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("query", models.CharField(max_length=255, verbose_name="a search for")),
                (
                    "url",
                    tenants.models.owned.WebURLField(
                        help_text="The page's address.", max_length=2000, verbose_name="must find"
                    ),
                ),
                (
                    "top",
                    models.PositiveSmallIntegerField(
                        default=3,
                        help_text="A page that shows as a best bet counts as first.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="in the top",
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(editable=False, null=True)),
                (
                    "is_passing",
                    models.BooleanField(editable=False, null=True, verbose_name="passing"),
                ),
                (
                    "checked_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="last checked"),
                ),
                ("revision", models.UUIDField(editable=False, null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        help_text="Gets a mail when this starts to fail. With no owner, the agency's admins do.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="saved_checks",
                        to="tenants.searchsite",
                    ),
                ),
            ],
            options={
                "ordering": ["is_passing", "query"],
            },
        ),
        migrations.CreateModel(
            name="MonthlyMail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_wanted", models.BooleanField(null=True)),
                ("sent_for", models.DateField(null=True)),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="monthly_mails",
                        to="tenants.searchsite",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "monthly mail subscription",
                "constraints": [
                    models.UniqueConstraint(fields=("site", "user"), name="one_monthly_mail")
                ],
            },
        ),
    ]
