import uuid

import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models

import tenants.branding
import tenants.languages
import tenants.models.agency
import tenants.models.owned
import tenants.models.site
import tenants.models.sources


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("email", models.EmailField(max_length=254, unique=True)),
                ("name", models.CharField(blank=True, max_length=150)),
                ("is_active", models.BooleanField(default=True, verbose_name="may sign in")),
                (
                    "is_operator",
                    models.BooleanField(
                        default=False,
                        help_text="Runs this service, and can see every agency.",
                        verbose_name="operator",
                    ),
                ),
                ("session_epoch", models.PositiveIntegerField(default=0, editable=False)),
            ],
            options={
                "ordering": ["email"],
            },
        ),
        migrations.CreateModel(
            name="Agency",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=150, unique=True)),
                (
                    "time_zone",
                    models.CharField(
                        choices=tenants.models.agency.time_zone_choices,
                        default="America/New_York",
                        help_text="Crawl times, best bet dates, reports and these screens use this zone.",
                        max_length=64,
                    ),
                ),
                (
                    "requires_second_factor",
                    models.BooleanField(
                        default=False,
                        help_text="Members must set up an authenticator app before they can do anything else.",
                        verbose_name="require two-step sign-in",
                    ),
                ),
                ("revision", models.UUIDField(default=uuid.uuid4, editable=False)),
            ],
            options={
                "verbose_name_plural": "agencies",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="BestBet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=255)),
                (
                    "url",
                    tenants.models.owned.WebURLField(
                        help_text="Any page, on your website or another.",
                        max_length=2000,
                        verbose_name="address",
                    ),
                ),
                ("description", models.CharField(max_length=500)),
                (
                    "keywords",
                    models.TextField(
                        blank=True,
                        help_text="Searches that should show this, separated by commas.",
                    ),
                ),
                (
                    "keywords_only",
                    models.BooleanField(
                        default=False,
                        help_text="Otherwise it also shows when its title or description has all of the search's words.",
                        verbose_name="match keywords only",
                    ),
                ),
                (
                    "starts_on",
                    models.DateField(
                        blank=True,
                        help_text="Leave the days empty to show it always.",
                        null=True,
                        verbose_name="first day",
                    ),
                ),
                ("ends_on", models.DateField(blank=True, null=True, verbose_name="last day")),
                ("is_active", models.BooleanField(default=True, verbose_name="active")),
            ],
            options={
                "ordering": ["title"],
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True, verbose_name="when")),
                ("actor", models.CharField(max_length=300, verbose_name="who")),
                ("subject", models.TextField(verbose_name="what")),
                ("change", models.TextField()),
                (
                    "agency",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="tenants.agency",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "audit entries",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="BestBetLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=255)),
                ("url", tenants.models.owned.WebURLField(max_length=2000, verbose_name="address")),
                (
                    "best_bet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="tenants.bestbet",
                    ),
                ),
            ],
            options={
                "verbose_name": "extra link",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="SearchSite",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="Shown at the top of the results page.", max_length=150
                    ),
                ),
                (
                    "handle",
                    models.CharField(
                        help_text="Names this site in search addresses. Moving from Search.gov? Keep your handle.",
                        max_length=33,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z0-9._-]{2,33}\\Z",
                                "Use 2 to 33 lower-case letters, digits, dots, hyphens or underscores.",
                            )
                        ],
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=tenants.languages.language_choices,
                        default="en",
                        help_text="Only pages in this language are found.",
                        max_length=8,
                    ),
                ),
                (
                    "access_key",
                    models.CharField(
                        default=tenants.models.site.new_access_key,
                        help_text="Programs send this to the results API. Moving from Search.gov? Paste your key.",
                        max_length=100,
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="An inactive site tells visitors that it is unavailable.",
                        verbose_name="active",
                    ),
                ),
                (
                    "home_url",
                    tenants.models.owned.WebURLField(
                        blank=True,
                        help_text="Where the name and logo on the results page lead.",
                        max_length=2000,
                        verbose_name="home page",
                    ),
                ),
                ("logo", models.BinaryField(blank=True, default=b"")),
                (
                    "header_colour",
                    models.CharField(
                        default="#162e51",
                        help_text="Behind the name and logo. The text on it turns black or white to suit.",
                        max_length=7,
                        validators=[tenants.branding.validate_colour],
                    ),
                ),
                (
                    "link_colour",
                    models.CharField(
                        default="#005ea2",
                        help_text="For links and buttons. It must be dark enough to read.",
                        max_length=7,
                        validators=[tenants.branding.validate_link_colour],
                    ),
                ),
                (
                    "shows_banner",
                    models.BooleanField(
                        default=False,
                        help_text="“An official website of the United States government”. For federal sites only.",
                        verbose_name="show the official-site banner",
                    ),
                ),
                (
                    "has_type_ahead",
                    models.BooleanField(
                        default=True, verbose_name="suggest searches while visitors type"
                    ),
                ),
                (
                    "no_results_message",
                    models.CharField(
                        blank=True,
                        help_text="Shown with the search tips when nothing is found, such as a number to call.",
                        max_length=500,
                    ),
                ),
                (
                    "title_weight",
                    models.FloatField(
                        default=8,
                        validators=[
                            django.core.validators.MinValueValidator(0.1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="title weight",
                    ),
                ),
                (
                    "keywords_weight",
                    models.FloatField(
                        default=4,
                        validators=[
                            django.core.validators.MinValueValidator(0.1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="keywords weight",
                    ),
                ),
                (
                    "description_weight",
                    models.FloatField(
                        default=4,
                        validators=[
                            django.core.validators.MinValueValidator(0.1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="description weight",
                    ),
                ),
                (
                    "body_weight",
                    models.FloatField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(0.1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="body weight",
                    ),
                ),
                (
                    "agency",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sites",
                        to="tenants.agency",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="RoutedQuery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "keywords",
                    models.CharField(
                        help_text="Separated by commas. A visitor who types exactly one of these skips the results page.",
                        max_length=1000,
                        verbose_name="searches",
                    ),
                ),
                (
                    "url",
                    tenants.models.owned.WebURLField(max_length=2000, verbose_name="send them to"),
                ),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="routed_queries",
                        to="tenants.searchsite",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "routed queries",
            },
        ),
        migrations.AddField(
            model_name="bestbet",
            name="site",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="best_bets",
                to="tenants.searchsite",
            ),
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=75)),
                (
                    "text",
                    models.CharField(
                        help_text="Shown above the results of every search.", max_length=255
                    ),
                ),
                ("is_active", models.BooleanField(default=True, verbose_name="active")),
                (
                    "starts_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="show from"),
                ),
                ("ends_at", models.DateTimeField(blank=True, null=True, verbose_name="show until")),
                (
                    "site",
                    models.OneToOneField(
                        error_messages={
                            "unique": "This site already has an alert. Change that one instead."
                        },
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="alert",
                        to="tenants.searchsite",
                    ),
                ),
            ],
            options={
                "verbose_name": "search page alert",
            },
        ),
        migrations.CreateModel(
            name="SignInLink",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("expires_at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SiteLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "place",
                    models.CharField(
                        choices=[
                            ("header", "Header"),
                            ("footer", "Footer"),
                            ("no_results", "When nothing is found"),
                        ],
                        default="header",
                        max_length=10,
                    ),
                ),
                ("title", models.CharField(max_length=100)),
                ("url", tenants.models.owned.WebURLField(max_length=2000, verbose_name="address")),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="tenants.searchsite",
                    ),
                ),
            ],
            options={
                "verbose_name": "results page link",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "ulid",
                    models.CharField(
                        default=tenants.models.sources.new_ulid,
                        editable=False,
                        max_length=26,
                        unique=True,
                        verbose_name="API id",
                    ),
                ),
                (
                    "name",
                    models.CharField(help_text="Visitors see this as a filter.", max_length=255),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "agency",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="tenants.agency"
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="searchsite",
            name="hidden_sources",
            field=models.ManyToManyField(
                blank=True,
                help_text="Crawled pages in this site's Domains show unless their Source is chosen here.",
                related_name="+",
                to="tenants.source",
                verbose_name="leave out crawled pages from",
            ),
        ),
        migrations.AddField(
            model_name="searchsite",
            name="pushed_sources",
            field=models.ManyToManyField(
                blank=True,
                help_text="Records sent through the API show only if their Source is chosen here.",
                related_name="+",
                to="tenants.source",
                verbose_name="include pushed records from",
            ),
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="What uses it, such as Course sync.", max_length=150
                    ),
                ),
                (
                    "can_write",
                    models.BooleanField(
                        default=False,
                        help_text="Otherwise it can only search and read.",
                        verbose_name="may write",
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("ending", models.CharField(editable=False, max_length=4, verbose_name="ends in")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                (
                    "last_used_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="last used"),
                ),
                (
                    "revoked_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="revoked"),
                ),
                (
                    "agency",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="keys",
                        to="tenants.agency",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        blank=True,
                        help_text="Choose one for a sync job, so that it cannot see or delete anything else.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="keys",
                        to="tenants.source",
                        verbose_name="limited to source",
                    ),
                ),
            ],
            options={
                "verbose_name": "API key",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Synonym",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "words",
                    models.CharField(
                        help_text="Separate them with commas: FOIA, Freedom of Information Act",
                        max_length=1000,
                        verbose_name="words that mean the same",
                    ),
                ),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="synonyms",
                        to="tenants.searchsite",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Takedown",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", tenants.models.owned.WebURLField(max_length=2000, verbose_name="address")),
                (
                    "is_prefix",
                    models.BooleanField(
                        default=False,
                        help_text="Takes down the whole folder, or the whole host with its subdomains.",
                        verbose_name="everything below it too",
                    ),
                ),
                (
                    "reason",
                    models.CharField(help_text="Only your agency sees this.", max_length=500),
                ),
                ("made_by", models.CharField(editable=False, max_length=300, verbose_name="by")),
                ("made_at", models.DateTimeField(auto_now_add=True, verbose_name="when")),
                (
                    "agency",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.agency",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Type",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "ulid",
                    models.CharField(
                        default=tenants.models.sources.new_ulid,
                        editable=False,
                        max_length=26,
                        unique=True,
                        verbose_name="API id",
                    ),
                ),
                (
                    "name",
                    models.CharField(help_text="Visitors see this as a filter.", max_length=255),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "stands_for",
                    models.CharField(
                        choices=[
                            ("EXTERNAL_RECORD", "External record"),
                            ("ARTICLE", "Article"),
                            ("POST", "Community post"),
                        ],
                        default="EXTERNAL_RECORD",
                        help_text="What unified search calls results of this Type.",
                        max_length=15,
                        verbose_name="in a help center",
                    ),
                ),
                (
                    "agency",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="tenants.agency"
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Viewer"), (2, "Editor"), (3, "Admin")],
                        default=2,
                        help_text="Viewers look. Editors also curate results. Admins also manage crawlers, sites, keys and people.",
                    ),
                ),
                ("is_invited", models.BooleanField(default=False, editable=False)),
                (
                    "agency",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="tenants.agency",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "member",
                "ordering": ["agency", "user"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("agency"), models.F("user"), name="one_role_per_agency"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Domain",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "prefix",
                    models.CharField(
                        help_text="agency.gov covers its subdomains too; agency.gov/news covers that folder. It picks from pages that a crawler has fetched, and does not start a crawl.",
                        max_length=2000,
                        verbose_name="host or folder",
                    ),
                ),
                (
                    "is_excluded",
                    models.BooleanField(
                        default=False,
                        help_text="Never show pages from here on this site.",
                        verbose_name="leave out",
                    ),
                ),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="domains",
                        to="tenants.searchsite",
                    ),
                ),
            ],
            options={
                "ordering": ["is_excluded", "prefix"],
                "constraints": [
                    models.UniqueConstraint(fields=("site", "prefix"), name="one_domain")
                ],
            },
        ),
        migrations.CreateModel(
            name="Collection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="The tab's label.", max_length=100)),
                (
                    "prefixes",
                    models.TextField(
                        help_text="One per line, such as www.agency.gov/forms.",
                        verbose_name="hosts or folders",
                    ),
                ),
                (
                    "number",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The dc value in search addresses. Leave it empty unless you are keeping a number from Search.gov.",
                    ),
                ),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="collections",
                        to="tenants.searchsite",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("site", "number"), name="one_collection")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="bestbet",
            constraint=models.UniqueConstraint(
                models.F("site"),
                django.db.models.functions.text.Lower("url"),
                name="one_best_bet",
                violation_error_message="This site already has a best bet for that address. Add your keywords to that one.",
            ),
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=models.UniqueConstraint(fields=("agency", "name"), name="one_source"),
        ),
        migrations.AddConstraint(
            model_name="type",
            constraint=models.UniqueConstraint(fields=("agency", "name"), name="one_type"),
        ),
    ]
