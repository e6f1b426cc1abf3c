import os
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """Calls fsync on each upload, so that it is on disk before its row is committed."""

    def save(self, *args: Any, **kwargs: Any) -> str:
        name = super().save(*args, **kwargs)
        with Path(self.path(name)).open("rb+") as file:
            os.fsync(file.fileno())
        return name
