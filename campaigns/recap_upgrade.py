"""Recognizes the lines that release 0.1.0 drafted for a recap, in either of its languages.

Released migrations call this module, so its results must not change.
"""

import re
from collections import defaultdict

from campaigns.label_upgrade import PlainRecord

# By event kind and, for a consequence, its change.
_LINE_FORMATS = {
    "scene.opened": ("{title}",),
    "cast.revealed": ("{name} enters the scene", "Entrée en scène {name}"),
    "handout.revealed": ("Handed out {title}", "Aide de jeu distribuée {title}"),
    "scene_truth.revealed": ("Revealed {wording}", "Révélation {wording}"),
    "scene_truth.written": (
        "Now true in this scene {wording}",
        "Now true in the world {wording}",
        "Désormais vrai dans cette scène {wording}",
        "Désormais vrai dans le monde {wording}",
    ),
    "scene_truth.transformed": ("{before} becomes {wording}", "{before} devient {wording}"),
    "scene_truth.ended": ("No longer true {wording}", "Ce n’est plus vrai {wording}"),
    "consequence.written add": ("{name} gains {wording}", "{name} gagne {wording}"),
    "consequence.written remove": ("{name} loses {was}", "{name} perd {was}"),
    "consequence.written transform": (
        "{name} sees {was} become {wording}",
        "{name} voit {was} devenir {wording}",
    ),
    "consequence.written illuminate": (
        "{name} is Illuminated, for good",
        "{name} atteint l’Illumination, pour toujours",
    ),
}
# A verdict's line continues with its outcomes and their result forms.
_VERDICT_PREFIX_FORMATS = ("{focus} Settled", "{focus} Résolution conclue")
_LINK_TARGET_PATTERN = re.compile(r"\[\[[^\[\]|]*\|")
_PUNCTUATION_PATTERN = re.compile(r"[\W_]+")


class DraftLines:
    """The lines that the draft of one session could hold, with the references of their sources."""

    def __init__(self) -> None:
        self._sources_by_line: dict[str, list[str]] = defaultdict(list)
        self._sources_by_prefix: dict[str, list[str]] = defaultdict(list)

    def add_event(self, event: PlainRecord, source_refs: list[str]) -> None:
        params = defaultdict(str, event["params"])
        for line_format in _LINE_FORMATS.get(f"{event['kind']} {params['change']}".strip(), ()):
            line = line_format.format_map(params)
            for variant in {line, _LINK_TARGET_PATTERN.sub("", line)}:
                self._sources_by_line[_normalize_line(variant)] += source_refs
        if event["kind"] == "resolution.settled":
            for prefix_format in _VERDICT_PREFIX_FORMATS:
                prefix = _normalize_line(prefix_format.format_map(params))
                self._sources_by_prefix[prefix] += source_refs

    def find_sources(self, line: str) -> list[str]:
        if not line.startswith(("- ", "**")):
            return []
        key = _normalize_line(line)
        source_refs = list(self._sources_by_line.get(key, ()))
        for prefix, verdict_refs in self._sources_by_prefix.items():
            if key.startswith(prefix):
                source_refs += verdict_refs
        return source_refs


def _normalize_line(line: str) -> str:
    """Drop spaces and punctuation, and with them Markdown's markers and escapes."""
    return _PUNCTUATION_PATTERN.sub("", line)
