from typing import NamedTuple


class FileType(NamedTuple):
    suffix: str
    content_type: str
