"""Django's settings, from the environment and the data folder. docs/operations.md lists ours."""

import os
import re
from collections.abc import Callable
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from searchgov.accounts.settings import *  # noqa: F403
from searchgov.embedded.data_folder import DataFolder
from searchgov.logs import LOGGING  # noqa: F401

env = environ.Env()
folder = DataFolder()
PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent


def _setting(name: str, parse: Callable[[str], Any], default: str) -> Any:
    try:
        return parse(os.environ.get(name, default))
    except (ValueError, ImproperlyConfigured) as error:
        raise ImproperlyConfigured(f"{name}: {error}") from None


def _origin(url: str) -> str:
    if not re.fullmatch(r"https?://[\w.-]+(:\d+)?/?", url := url.strip().lower()):
        raise ValueError("give a scheme and a host, such as https://search.example.gov")
    return url.rstrip("/")


def _networks(text: str) -> list[Any]:
    return [ip_network(cidr, strict=False) for cidr in text.replace(",", " ").split()]


def _database(url: str) -> dict[str, Any]:
    if not url.startswith(("postgres://", "postgresql://")):
        raise ValueError("give an address such as postgres://user:password@host/database")
    database = env.db_url_config(url)
    # The threshold lets a search prepare its statements. Those that Django makes never are.
    options = {"connect_timeout": 5, "prepare_threshold": 0, **database.get("OPTIONS", {})}
    return database | {"CONN_MAX_AGE": None, "OPTIONS": options}


DATA_DIR = folder.path
DEBUG = False
SECRET_KEY = env.str("SEARCHGOV_SECRET_KEY", "") or folder.secrets["django"]
PUBLIC_URL = _setting("SEARCHGOV_PUBLIC_URL", _origin, folder.web_url)
LOOPBACK = ["localhost", "127.0.0.1"]
ALLOWED_HOSTS = [urlsplit(PUBLIC_URL).hostname, *LOOPBACK]
RATE_LIMITS = env.str("SEARCHGOV_RATE_LIMITS", "on").lower() != "off"
METRICS_TOKEN = env.str("SEARCHGOV_METRICS_TOKEN", "")

IS_HTTPS = PUBLIC_URL.startswith("https:")  # a proxy in front of us holds the certificate
PROXY_COUNT = _setting("SEARCHGOV_PROXY_COUNT", int, str(int(IS_HTTPS)))  # in X-Forwarded-For
if IS_HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

ALLOWED_NETWORKS = _setting("SEARCHGOV_ALLOWED_NETWORKS", _networks, "")
OUTBOUND_ADDRESSES = env.list("SEARCHGOV_OUTBOUND_ADDRESSES", default=[])
# `up --demo` opens the demo site's own port to the crawler, and nothing else.
ALLOWED_ENDPOINTS = env.list("SEARCHGOV_DEMO_ENDPOINT", default=[])

DATABASES = {"default": _setting("DATABASE_URL", _database, folder.database_url)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEILISEARCH_URL = env.str("MEILISEARCH_URL", folder.meilisearch_url).rstrip("/")
MEILISEARCH_KEY = (
    env.str("MEILISEARCH_KEY", "") if "MEILISEARCH_URL" in env else folder.secrets["meilisearch"]
)

if "EMAIL_URL" in env:
    vars().update(_setting("EMAIL_URL", env.email_url_config, ""))
else:
    EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    EMAIL_FILE_PATH = DATA_DIR / "mail"
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("SEARCHGOV_MAIL_FROM", "searchgov@localhost")

# The sentence model: a name on Hugging Face, a folder, or "off".
MODEL = env.str("SEARCHGOV_MODEL", "Xenova/all-MiniLM-L6-v2")
if Path(MODEL).expanduser().is_dir() and MODEL:
    # Our own processes run in another folder, and inherit the environment.
    MODEL = env.ENVIRON["SEARCHGOV_MODEL"] = str(Path(MODEL).expanduser().resolve())
# Web processes write the query log in a thread, which could not see into a test's transaction.
BACKGROUND_THREADS = True

Q_CLUSTER = {
    "name": "searchgov",
    "orm": "default",
    # Two crawl, one writes the index, one embeds, and one is left for mail and the clock.
    "workers": 5,
    "poll": 0.1,
    "timeout": 300,
    # A task's lease starts when it is prefetched, so it must outlast three tasks.
    "retry": 1000,
    "queue_limit": 1,
    "bulk": 1,
    # Work is rows, and the clock wakes whatever is unfinished: nothing needs redelivery.
    "ack_failures": True,
    "save_limit": -1,
    "catch_up": False,
    "cache": "none",  # with a real one, each cluster writes its state twice a second
}

INSTALLED_APPS = [
    "searchgov",
    "ranking",
    "indexing",
    "tenants",
    "searchgov.apps.AdminCenterConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django_q",
    "pgtrigger",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "searchgov.metrics.time_requests",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "searchgov.public.middleware.public_shortcut",  # public requests go no further
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "searchgov.urls"
AUTH_USER_MODEL = "tenants.User"
USE_TZ = True
TIME_ZONE = "UTC"
LOCALE_PATHS = [PACKAGE / "locale"]

CORS_ALLOW_ALL_ORIGINS = True
CORS_URLS_REGEX = r"(?i)/(api/v2/(search|click)|sayt|technology/searchgov)(/|$)"
CORS_EXPOSE_HEADERS = ["Retry-After"]
# For staff pages. The results page has a stricter policy of its own.
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "style-src": ["'self'", "'unsafe-inline'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
    }
}
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "searchgov",
    "VERSION": "2",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # so an install has no collectstatic step
WHITENOISE_MAX_AGE = 3600
