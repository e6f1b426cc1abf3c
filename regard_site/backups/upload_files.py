"""The files of the uploads directory, which may be a symbolic link or a mount point."""

from pathlib import Path

from django.conf import settings
from django.core.management import CommandError

# Inside the uploads directory, so that a restore installs its files by renaming them.
STAGING_DIRECTORY_NAME = ".restoring"


def require_uploads_directory() -> Path:
    """Reject a dangling link, as to an unmounted disk, which would look like no uploads."""
    directory: Path = settings.MEDIA_ROOT
    if directory.is_symlink() and not directory.exists():
        raise CommandError(
            f"{directory} is a link to {directory.readlink()}, which does not exist. "
            "Mount or create it."
        )
    return directory


def list_uploads() -> dict[str, Path]:
    """Map the name that each upload has in a backup to its path."""
    directory = require_uploads_directory()
    staging_directory = directory / STAGING_DIRECTORY_NAME
    return {
        f"uploads/{path.relative_to(directory).as_posix()}": path
        for path in directory.rglob("*", recurse_symlinks=True)
        if path.is_file() and not path.is_relative_to(staging_directory)
    }
