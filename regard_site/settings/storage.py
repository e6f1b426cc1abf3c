"""Storage settings: the database, uploads, collected static files and Redis."""

from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from regard_site.database_pool import build_pool_options
from regard_site.settings import environment

DATA_DIR = environment.DATA_DIR
# Views authorize access to uploads, so no URL maps to this directory.
MEDIA_ROOT = DATA_DIR / "uploads"
CAMPAIGN_QUOTA_MB = environment.read_integer("REGARD_CAMPAIGN_QUOTA_MB", 1000, minimum=1)
# The total size of the automatic backups; 0 disables them.
BACKUP_LIMIT_MB = environment.read_integer("REGARD_BACKUP_LIMIT_MB", 5000)
STATIC_ROOT = DATA_DIR / "static"
STORAGES = {
    "default": {"BACKEND": "regard_site.uploads.DurableStorage"},
    "staticfiles": {"BACKEND": "regard_site.static_files.HashedStorage"},
}


def build_sqlite_config() -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "regard.sqlite3",
        # The server's threads are long-lived and reuse their connection.
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            # SQLite ignores select_for_update, so take the write lock at BEGIN instead.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }


def is_valid_url(url: str, *schemes: str) -> bool:
    try:
        return urlsplit(url).scheme in schemes and "//" in url and urlsplit(url).port != 0
    except ValueError:
        return False


def build_postgresql_config(url: str) -> dict[str, Any]:
    if not is_valid_url(url, "postgres", "postgresql") or not urlsplit(url).path.strip("/"):
        raise ImproperlyConfigured(
            "DATABASE_URL must be like postgresql://user:password@host:5432/name, "
            "with any / # or ? in the password percent-encoded, or be unset."
        )
    database: dict[str, Any] = environment.env.db_url_config(url)
    pool_size = environment.read_integer("REGARD_DATABASE_POOL", 16, minimum=2)
    pool = build_pool_options(pool_size)
    options = {"connect_timeout": 5, **database.get("OPTIONS", {}), "pool": pool}
    return database | {"OPTIONS": options, "CONN_HEALTH_CHECKS": True}


if environment.DATABASE_URL:
    DATABASES = {"default": build_postgresql_config(environment.DATABASE_URL)}
else:
    DATABASES = {"default": build_sqlite_config()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = environment.REDIS_URL
if REDIS_URL and not is_valid_url(REDIS_URL, "redis", "rediss"):
    raise ImproperlyConfigured("REDIS_URL must be like redis://host:6379/0, or be unset.")

# A single process notifies its sockets directly; only multiple processes need a channel layer.
CHANNEL_LAYERS: dict[str, Any] = {}
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        # Redis pub/sub ignores the database number, so the prefix includes it to isolate sites.
        "CONFIG": {"hosts": [REDIS_URL], "prefix": f"regard{urlsplit(REDIS_URL).path[1:] or 0}"},
    }
