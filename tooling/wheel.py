"""Hatch build hook that adds the compiled translations, which Hatch omits as git-ignored."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CataloguesHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # The project is not importable while it is being built.
        catalogues = runpy.run_path(str(Path(self.root, "tooling", "catalogues.py")))
        for path in catalogues["compile_catalogues"]():
            relative_path = path.relative_to(Path(self.root).resolve())
            build_data["force_include"][str(path)] = relative_path.as_posix()
