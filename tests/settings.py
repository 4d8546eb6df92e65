"""The product's settings on a data folder of their own, whatever the developer has set."""

import os
import tempfile

for name in list(os.environ):
    if name.startswith(("SEARCHGOV_", "MEILISEARCH_")) or name in ("DATABASE_URL", "EMAIL_URL"):
        del os.environ[name]
os.environ["SEARCHGOV_DATA_DIR"] = tempfile.mkdtemp(prefix="searchgov-test-")
os.environ["SEARCHGOV_ALLOWED_NETWORKS"] = "127.0.0.0/8"
os.environ["SEARCHGOV_MODEL"] = "off"

from searchgov.settings import *  # noqa: E402, F403

BACKGROUND_THREADS = False
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
