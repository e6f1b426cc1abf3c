"""Health checks and storage usage."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import redis
from django.conf import settings
from django.db import DatabaseError, connection


@dataclass(frozen=True)
class StorageUsage:
    database_bytes: int
    upload_bytes: int
    free_bytes: int


def is_database_available() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return False
    return True


def is_redis_available() -> bool:
    try:
        client = redis.from_url(settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1)
        with client:
            return bool(client.ping())
    # redis raises TypeError or ValueError for an unknown option in REDIS_URL.
    except redis.RedisError, TypeError, ValueError:
        return False


def compute_storage_usage() -> StorageUsage:
    upload_bytes = sum(path.stat().st_size for path in Path(settings.MEDIA_ROOT).rglob("*.*"))
    free_bytes = shutil.disk_usage(settings.DATA_DIR).free
    return StorageUsage(get_database_size(), upload_bytes, free_bytes)


def get_database_size() -> int:
    queries = {
        "sqlite": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
        "postgresql": "SELECT pg_database_size(current_database())",
    }
    with connection.cursor() as cursor:
        cursor.execute(queries[connection.vendor])
        return int(cursor.fetchone()[0])
