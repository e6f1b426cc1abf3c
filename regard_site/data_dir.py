"""The data directory, and the secret key and public URL stored in it."""

import contextlib
import os
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files import locks

# `regard serve` writes its public URL to this file, so that other commands can print links.
PUBLIC_URL_FILENAME = "address"


def create_data_dir() -> Path:
    path: Path = settings.DATA_DIR
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise ImproperlyConfigured(
            f"REGARD_DATA_DIR must be a folder this user can write to: {path}: {error.strerror}."
        ) from error
    return path


@contextlib.contextmanager
def lock_data_dir() -> Iterator[Path]:
    """Serialize migrations and file writes between concurrently started commands."""
    path = create_data_dir()
    with (path / "prepare.lock").open("w") as lock_file:
        locks.lock(lock_file, locks.LOCK_EX)
        yield path


def get_or_create_secret_key() -> str:
    """Return the key that signs sessions, generating it on first use."""
    with lock_data_dir() as data_dir:
        path = data_dir / "secret_key"
        if not path.exists() or not path.stat().st_size:
            with path.open("w") as file:
                path.chmod(0o600)
                file.write(secrets.token_urlsafe(48))
                file.flush()
                os.fsync(file.fileno())
        return path.read_text().strip()


def read_last_public_url(data_dir: Path) -> str:
    try:
        return (data_dir / PUBLIC_URL_FILENAME).read_text().strip()
    except OSError:
        return ""
