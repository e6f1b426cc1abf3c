from datetime import datetime
from typing import Literal

from pydantic import BaseModel

MANIFEST_FILENAME = "backup.json"


class BackupManifest(BaseModel):
    regard_backup: Literal[1]
    made_at: datetime
    migrations: list[tuple[str, str]]
    columns: dict[str, list[str]]
