"""Production settings with faster hashing and storage, and a temporary data directory."""

import os
import tempfile

from tooling.catalogues import compile_catalogues

compile_catalogues()

_data_dir = tempfile.TemporaryDirectory(prefix="regard-tests-")
os.environ["REGARD_DATA_DIR"] = _data_dir.name
for _name in ("REGARD_URL", "REGARD_PORT", "REGARD_DEBUG"):
    os.environ.pop(_name, None)

from regard_site.settings import *  # noqa: E402, F403
from regard_site.settings import DATA_DIR, DATABASES, STORAGES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
RATE_SCALE = 10_000
# A worker process cannot see a test's transaction or its patches.
RUN_JOBS_INLINE = True

STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT = None

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # Use a file database, so that locking between threads behaves as in production.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
