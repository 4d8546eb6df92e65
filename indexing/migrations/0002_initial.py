import datetime

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.datetime
import django.db.models.functions.text
import django.utils.timezone
import pgtrigger.compiler
import pgtrigger.migrations
from django.conf import settings
from django.db import migrations, models

import indexing.models.crawler
import indexing.models.page
import indexing.verify.coverage
import tenants.languages
import tenants.models.owned
import tenants.models.sources


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("indexing", "0001_pgvector"),
        ("tenants", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Page",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.TextField(verbose_name="address")),
                ("url_key", models.TextField()),
                ("host", models.TextField()),
                (
                    "title_override",
                    models.CharField(
                        blank=True,
                        help_text="Shown and searched in place of the page's own title.",
                        max_length=255,
                    ),
                ),
                ("is_public", models.BooleanField(default=False)),
                ("is_preview", models.BooleanField(default=False)),
                ("user_segment", models.CharField(blank=True, max_length=255)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Not fetched yet"),
                            ("indexed", "In the index"),
                            ("skipped", "Left out"),
                            ("failed", "Could not be fetched"),
                            ("removed", "Removed"),
                        ],
                        default="waiting",
                        max_length=8,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=32)),
                ("detail", models.TextField(blank=True)),
                (
                    "http_status",
                    models.PositiveSmallIntegerField(null=True, verbose_name="HTTP status"),
                ),
                (
                    "found_by",
                    models.CharField(
                        choices=[
                            ("sitemap", "a sitemap"),
                            ("feed", "a feed"),
                            ("link", "a link"),
                            ("redirect", "a redirect"),
                            ("list", "staff, who asked for it"),
                            ("start", "being a start page"),
                            ("api", "the records API"),
                        ],
                        max_length=8,
                    ),
                ),
                ("linked_from", models.TextField(blank=True)),
                ("link_text", models.TextField(blank=True)),
                ("depth", models.PositiveSmallIntegerField(default=0)),
                ("listed_in", models.BigIntegerField(null=True)),
                ("moved_to", models.TextField(blank=True)),
                ("lastmod", models.DateTimeField(null=True)),
                ("etag", models.TextField(blank=True)),
                ("last_modified", models.TextField(blank=True)),
                ("content_hash", models.CharField(blank=True, max_length=32)),
                ("rules_hash", models.CharField(blank=True, max_length=32)),
                ("fetched_at", models.DateTimeField(null=True, verbose_name="last fetched")),
                ("downloaded_at", models.DateTimeField(null=True)),
                ("changed_at", models.DateTimeField(null=True, verbose_name="last changed")),
                ("next_visit_at", models.DateTimeField(null=True, verbose_name="next visit")),
                ("revisit_step", models.PositiveSmallIntegerField(default=0)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("hub_runs", models.PositiveSmallIntegerField(default=0)),
                (
                    "agency",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="tenants.agency",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="tenants.source",
                    ),
                ),
                (
                    "type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="tenants.type",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Crawler",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=150)),
                (
                    "token",
                    models.CharField(
                        default=indexing.models.crawler.new_token, editable=False, max_length=32
                    ),
                ),
                (
                    "mail_only_problems",
                    models.BooleanField(default=False, verbose_name="mail only about problems"),
                ),
                ("use_sitemaps", models.BooleanField(default=True, verbose_name="read sitemaps")),
                (
                    "sitemap_urls",
                    models.TextField(
                        blank=True,
                        help_text="One per line. Leave empty to use those in robots.txt or at the usual paths.",
                        verbose_name="sitemaps",
                    ),
                ),
                (
                    "follow_links",
                    models.BooleanField(
                        default=False,
                        help_text="Also find pages by following links, from the home page on.",
                    ),
                ),
                (
                    "start_urls",
                    models.TextField(
                        blank=True,
                        help_text="One per line. Fetched on every run, so list your news pages here.",
                        verbose_name="start pages",
                    ),
                ),
                (
                    "max_depth",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Clicks from a start page.",
                        null=True,
                        verbose_name="link depth limit",
                    ),
                ),
                (
                    "allowed_prefixes",
                    models.TextField(
                        blank=True,
                        help_text="Hosts or folders, one per line. Leave empty to crawl all that is verified.",
                        verbose_name="crawl only",
                    ),
                ),
                (
                    "deny_patterns",
                    models.TextField(
                        blank=True,
                        help_text="One per line. An address that contains one is left out; * stands for any text and a final $ for the end, as in /print/ or *.xls$",
                        verbose_name="never crawl",
                    ),
                ),
                (
                    "query_policy",
                    models.CharField(
                        choices=[
                            ("keep", "Keep all but tracking parameters"),
                            ("named", "Keep only the parameters named below"),
                            ("ignore", "Ignore everything after the ?"),
                        ],
                        default="keep",
                        max_length=6,
                        verbose_name="parameters in links",
                    ),
                ),
                (
                    "query_parameters",
                    models.CharField(
                        blank=True,
                        help_text="Such as: id, page",
                        max_length=500,
                        verbose_name="parameters to keep",
                    ),
                ),
                (
                    "keep_selector",
                    models.CharField(
                        blank=True,
                        help_text="A CSS selector, such as #content. Changing it refetches the pages.",
                        max_length=500,
                        validators=[indexing.models.crawler.validate_selector],
                        verbose_name="index only",
                    ),
                ),
                (
                    "drop_selector",
                    models.CharField(
                        blank=True,
                        help_text="A CSS selector, such as .sidebar, .share-buttons",
                        max_length=500,
                        validators=[indexing.models.crawler.validate_selector],
                        verbose_name="never index",
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=tenants.languages.language_choices,
                        default="en",
                        help_text="The language of pages that declare none.",
                        max_length=8,
                    ),
                ),
                (
                    "force_language",
                    models.BooleanField(
                        default=False,
                        help_text="For a site whose tags are wrong.",
                        verbose_name="use it for every page",
                    ),
                ),
                (
                    "delay",
                    models.FloatField(
                        default=1,
                        help_text="A slower Crawl-delay in robots.txt wins.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(60),
                        ],
                        verbose_name="seconds between requests",
                    ),
                ),
                (
                    "run_at",
                    models.TimeField(
                        default=datetime.time(4, 0),
                        help_text="In your agency's zone.",
                        verbose_name="run daily at",
                    ),
                ),
                (
                    "window_start",
                    models.TimeField(blank=True, null=True, verbose_name="crawl only from"),
                ),
                (
                    "window_end",
                    models.TimeField(
                        blank=True,
                        help_text="An unfinished crawl resumes in the next window.",
                        null=True,
                        verbose_name="until",
                    ),
                ),
                (
                    "min_revisit_hours",
                    models.PositiveIntegerField(
                        default=48,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="revisit changing pages after (hours)",
                    ),
                ),
                (
                    "max_revisit_hours",
                    models.PositiveIntegerField(
                        default=240,
                        validators=[django.core.validators.MaxValueValidator(2208)],
                        verbose_name="revisit settled pages after (hours)",
                    ),
                ),
                (
                    "is_paused",
                    models.BooleanField(default=False, editable=False, verbose_name="paused"),
                ),
                ("next_run_at", models.DateTimeField(editable=False, verbose_name="next run")),
                (
                    "is_preview",
                    models.BooleanField(
                        default=False,
                        help_text="For a staging host. Its pages show only on the sites chosen below.",
                        verbose_name="preview crawler",
                    ),
                ),
                (
                    "agency",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="crawlers",
                        to="tenants.agency",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        help_text="This admin gets the reports.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="crawlers",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "preview_sites",
                    models.ManyToManyField(
                        blank=True, related_name="preview_crawlers", to="tenants.searchsite"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="crawlers",
                        to="tenants.source",
                    ),
                ),
                (
                    "type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="crawlers",
                        to="tenants.type",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Host",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("next_request_at", models.DateTimeField()),
                ("slowdown", models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="IndexChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("page_id", models.BigIntegerField()),
                ("agency_id", models.BigIntegerField()),
                ("host", models.TextField()),
                ("at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
            ],
        ),
        migrations.CreateModel(
            name="OutgoingMail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("to", models.EmailField(max_length=254)),
                ("subject", models.TextField()),
                ("text", models.TextField()),
                ("html", models.TextField()),
                ("attachment_name", models.TextField(blank=True)),
                ("attachment", models.BinaryField(default=b"")),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("send_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("error", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Rebuild",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("copied_to", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="RobotsFile",
            fields=[
                ("origin", models.TextField(primary_key=True, serialize=False)),
                ("body", models.BinaryField()),
                ("fetched_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                (
                    "page",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="record",
                        serialize=False,
                        to="indexing.page",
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
                ("external_id", models.TextField(db_index=True)),
                ("title", models.TextField(blank=True)),
                ("body", models.TextField(blank=True)),
                ("locale", models.TextField()),
                ("user_segment_id", models.TextField(null=True)),
                ("published", models.DateTimeField(null=True)),
                ("updated", models.DateTimeField(null=True)),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="page",
            name="crawler",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pages",
                to="indexing.crawler",
            ),
        ),
        migrations.CreateModel(
            name="Crawl",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting to start"),
                            ("verifying", "Checking the verification tag"),
                            ("sitemaps", "Reading sitemaps"),
                            ("fetching", "Fetching pages"),
                            ("finished", "Finished"),
                            ("held", "Changes held for approval"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=9,
                    ),
                ),
                (
                    "extent",
                    models.CharField(
                        choices=[
                            ("due", "Pages that are due"),
                            ("all", "Every page"),
                            ("listed", "Chosen addresses"),
                        ],
                        default="due",
                        max_length=6,
                        verbose_name="covers",
                    ),
                ),
                ("requested_by", models.CharField(max_length=300)),
                (
                    "started_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="started"),
                ),
                ("finished_at", models.DateTimeField(null=True, verbose_name="ended")),
                ("problem", models.TextField(blank=True)),
                ("is_blocked", models.BooleanField(default=False)),
                ("notes", models.JSONField(default=list)),
                ("tallies", models.JSONField(default=dict)),
                ("verified_urls", models.JSONField(default=list)),
                ("sitemaps_complete", models.BooleanField(default=True)),
                ("not_found_pages", models.JSONField(default=list)),
                (
                    "crawler",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="crawls",
                        to="indexing.crawler",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="LinkPattern",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pattern", models.TextField()),
                ("words", models.BinaryField(default=b"")),
                ("followed", models.PositiveIntegerField(default=0)),
                ("followed_in_vain", models.PositiveIntegerField(default=0)),
                (
                    "crawler",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="link_patterns",
                        to="indexing.crawler",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("home", "Home"),
                            ("survey", "Survey"),
                            ("sitemap", "Sitemap"),
                            ("page", "Page"),
                            ("cut", "Cut"),
                        ],
                        default="page",
                        max_length=7,
                    ),
                ),
                ("url", models.TextField(verbose_name="address")),
                ("host", models.TextField()),
                ("priority", models.PositiveSmallIntegerField(default=0)),
                ("hops", models.PositiveSmallIntegerField(default=0)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("left_sitemap", models.BooleanField(default=False)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("indexed", "Indexed"),
                            ("unchanged", "Unchanged"),
                            ("removed", "Removed"),
                            ("skipped", "Skipped"),
                            ("failed", "Failed"),
                        ],
                        max_length=9,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=32)),
                ("detail", models.TextField(blank=True)),
                (
                    "http_status",
                    models.PositiveSmallIntegerField(null=True, verbose_name="HTTP status"),
                ),
                (
                    "change",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("new", "New"),
                            ("updated", "Updated"),
                            ("removed", "Removed"),
                            ("broke", "Newly failing"),
                        ],
                        max_length=7,
                    ),
                ),
                ("visited_at", models.DateTimeField(null=True, verbose_name="when")),
                ("staged", models.JSONField(null=True)),
                (
                    "crawl",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="visits",
                        to="indexing.crawl",
                    ),
                ),
                (
                    "page",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="visits",
                        to="indexing.page",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Website",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "url",
                    tenants.models.owned.WebURLField(
                        help_text="The tag on a host's home page proves that host and its subdomains. On a folder's home page it proves that folder.",
                        max_length=2000,
                        validators=[indexing.verify.coverage.refuse_public_suffix],
                        verbose_name="home page",
                    ),
                ),
                ("vouched_url", models.TextField(blank=True, editable=False)),
                (
                    "verified_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="last verified"),
                ),
                ("problem", models.TextField(blank=True, editable=False)),
                (
                    "crawler",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="websites",
                        to="indexing.crawler",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Content",
            fields=[
                (
                    "page",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="content",
                        serialize=False,
                        to="indexing.page",
                    ),
                ),
                ("title", models.TextField()),
                ("own_title", models.TextField()),
                ("description", models.TextField(blank=True)),
                (
                    "keywords",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("body", models.TextField(blank=True)),
                ("language", models.CharField(max_length=8)),
                ("file_type", models.CharField(max_length=8)),
                ("mime_type", models.TextField()),
                ("published", models.DateTimeField(null=True)),
                ("updated", models.DateTimeField(null=True)),
                ("date_source", models.TextField(blank=True)),
                ("image_url", models.TextField(blank=True)),
                ("audience", models.TextField(blank=True)),
                ("content_type", models.TextField(blank=True)),
                (
                    "custom1",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "custom2",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "custom3",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("canonical", models.TextField(blank=True)),
                ("has_main", models.BooleanField(default=True)),
                ("fingerprint", models.BigIntegerField(db_index=True)),
                ("terms", models.BinaryField()),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        indexing.models.page.Words("title"), name="content_by_title_words"
                    )
                ],
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="content",
            trigger=pgtrigger.compiler.Trigger(
                name="reindex",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n                    INSERT INTO indexing_indexchange (page_id, agency_id, host)\n                    SELECT id, agency_id, host FROM indexing_page\n                    WHERE id = COALESCE(NEW.page_id, OLD.page_id);\n                    RETURN NULL;\n                ",
                    hash="94048258a660b70afcc7cc86133c692ef4dd54ae",
                    operation="INSERT OR UPDATE OR DELETE",
                    pgid="pgtrigger_reindex_ca3de",
                    table="indexing_content",
                    when="AFTER",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="page",
            index=django.contrib.postgres.indexes.HashIndex(
                fields=["url_key"], name="page_by_url_key"
            ),
        ),
        migrations.AddIndex(
            model_name="page",
            index=django.contrib.postgres.indexes.HashIndex(
                django.db.models.functions.text.Lower("url_key"), name="page_by_any_case"
            ),
        ),
        migrations.AddIndex(
            model_name="page",
            index=django.contrib.postgres.indexes.GinIndex(
                indexing.models.page.Words("url_key"), name="page_by_words"
            ),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(fields=["status", "crawler"], name="page_by_status"),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(
                condition=models.Q(("reason", ""), _negated=True),
                fields=["reason"],
                name="page_by_reason",
            ),
        ),
        migrations.AddConstraint(
            model_name="page",
            constraint=models.UniqueConstraint(fields=("crawler", "url"), name="one_page"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="page",
            trigger=pgtrigger.compiler.Trigger(
                name="reindex",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition='WHEN (OLD."is_preview" IS DISTINCT FROM (NEW."is_preview") OR OLD."is_public" IS DISTINCT FROM (NEW."is_public") OR OLD."source_id" IS DISTINCT FROM (NEW."source_id") OR OLD."type_id" IS DISTINCT FROM (NEW."type_id") OR OLD."url" IS DISTINCT FROM (NEW."url") OR OLD."user_segment" IS DISTINCT FROM (NEW."user_segment"))',
                    func="\n                    INSERT INTO indexing_indexchange (page_id, agency_id, host)\n                    VALUES (NEW.id, NEW.agency_id, NEW.host);\n                    RETURN NULL;\n                ",
                    hash="cb9bc614dfc83117b626e84a6fac3bde85644420",
                    operation="UPDATE",
                    pgid="pgtrigger_reindex_c81f2",
                    table="indexing_page",
                    when="AFTER",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="crawler",
            constraint=models.UniqueConstraint(fields=("agency", "name"), name="one_crawler"),
        ),
        migrations.AddConstraint(
            model_name="crawl",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    ("finished_at", None), models.Q(("extent", "listed"), _negated=True)
                ),
                fields=("crawler",),
                name="one_run_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="linkpattern",
            constraint=models.UniqueConstraint(fields=("crawler", "pattern"), name="one_pattern"),
        ),
        migrations.AddIndex(
            model_name="visit",
            index=models.Index(
                condition=models.Q(("outcome", "")),
                fields=["crawl", "kind", "host", "priority", "id"],
                name="visits_to_do",
            ),
        ),
        migrations.AddIndex(
            model_name="visit",
            index=models.Index(
                condition=models.Q(("change", "broke")), fields=["crawl"], name="new_failures"
            ),
        ),
        migrations.AddConstraint(
            model_name="visit",
            constraint=models.UniqueConstraint(fields=("crawl", "kind", "url"), name="one_visit"),
        ),
        migrations.AddConstraint(
            model_name="website",
            constraint=models.UniqueConstraint(fields=("crawler", "url"), name="one_website"),
        ),
    ]
