"""Derives the quotes of the data of release 0.1.0, which stored copies without their sources.

Records are plain dicts. An unclear copy gets every source that it may have, or an unknown one,
which only GMs can view. Released migrations call this module, so its results must not change.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from campaigns.label_upgrade import PlainRecord
from campaigns.labels import GMS, TABLE, build_audience
from campaigns.recap_upgrade import DraftLines
from campaigns.value_types import StoredQuote

UNKNOWN_CHARACTER = "character:"
UNKNOWN_TRUTH = "entry:"
_NAMING_KIND_PREFIXES = ("bet.", "cast.", "consequence.", "contribution.", "roll.", "truth.")

type Columns = dict[str, Any]
# The references of the sources, by the path of the text.
type SourcesByPath = dict[str, Iterable[str]]


class QuoteUpgrade:
    """Derives the new columns of one campaign's records. Call the methods in the order below."""

    def __init__(self, seats: Iterable[PlainRecord]) -> None:
        self._seats = list(seats)
        self._characters_by_name: dict[str, set[str]] = defaultdict(set)
        self._truths_by_wording: dict[str, set[str]] = defaultdict(set)
        self._opening_times: dict[str, datetime] = {}
        # The keys of these three are (resolution uid, text).
        self._bet_times: dict[tuple[str, str], datetime] = {}
        self._bet_sources: dict[tuple[str, str], set[str]] = {}
        self._name_sources: dict[tuple[str, str], set[str]] = {}
        self._draft_lines: dict[int, DraftLines] = defaultdict(DraftLines)
        self._recap_quotes: dict[str, list[StoredQuote]] = {}

    def add_scene_truth(self, truth: PlainRecord) -> None:
        for wording in (truth["wording"], *(former[0] for former in truth["former_wordings"])):
            self._truths_by_wording[wording].add(f"scene_truth:{truth['uid']}")

    def add_betting_event(self, event: PlainRecord) -> None:
        """Pass the events of the kinds `resolution.opened` and `bet.added`, in log order."""
        self._opening_times.setdefault(event["resolution"], event["created_at"])
        key = event["resolution"], event["params"].get("wording", "")
        self._bet_times.setdefault(key, event["created_at"])

    def derive_sheet_version(self, version: PlainRecord) -> Columns:
        character_uid = version["character"]
        self._characters_by_name[version["name"]].add(f"character:{character_uid}")
        for chapter in version["document"].get("chapters", ()):
            for entry in chapter.get("entries", ()):
                source_ref = f"entry:{character_uid}:{entry['id']}"
                self._truths_by_wording[entry["wording"]].add(source_ref)
        source_refs = [f"resolution:{version['resolution']}"] if version["resolution"] else []
        sources: SourcesByPath = {
            path: source_refs for path in ("focus", "scene_title") if version[path]
        }
        return {"quotes": self._build_quotes(sources, version["created_at"])}

    def derive_contribution(self, contribution: PlainRecord) -> Columns:
        """A name that its character never had was typed."""
        name, resolution_uid = contribution["name"], contribution["resolution"]
        source_refs = {f"character:{contribution['character']}"} & self._characters_by_name[name]
        self._name_sources.setdefault((resolution_uid, name), set()).update(source_refs)
        shown_at = self._opening_times.get(resolution_uid)
        return {"quotes": self._build_quotes({"name": source_refs}, shown_at)}

    def derive_bet(self, bet: PlainRecord) -> Columns:
        source_refs = []
        if bet["truth"]:
            prefix = f"entry:{bet['sheet']}" if bet["sheet"] else "scene_truth"
            source_refs = [f"{prefix}:{bet['truth']}"]
        key = bet["resolution"], bet["wording"]
        self._bet_sources.setdefault(key, set()).update(source_refs)
        shown_at = self._bet_times.get(key) or self._opening_times.get(bet["resolution"])
        return {"quotes": self._build_quotes({"wording": source_refs}, shown_at)}

    def derive_roll(self, roll: PlainRecord) -> Columns:
        sources: SourcesByPath = {}
        for side in ("left", "right"):
            for index, contribution in enumerate(roll["state"]["balance"][side]):
                source_refs = self._find_name_sources(roll["resolution"], contribution.get("name"))
                sources[f"state.balance.{side}.{index}.name"] = source_refs
        for key, bets in roll["bets"].items():
            for index, bet in enumerate(bets):
                source_refs = self._find_bet_sources(roll["resolution"], bet["wording"])
                sources[f"bets.{key}.{index}.wording"] = source_refs
        return {"quotes": self._build_quotes(sources, roll["created_at"])}

    def derive_consequence(self, consequence: PlainRecord) -> Columns:
        sources: SourcesByPath = {}
        if (character_uid := consequence["character"]) and consequence["state"] == "written":
            entry_ref = f"entry:{character_uid}:{consequence['truth']}"
            sources = {path: [entry_ref] for path in ("was", "wording") if consequence[path]}
            sources["name"] = [f"character:{character_uid}"]
        return {"quotes": self._build_quotes(sources, consequence["created_at"])}

    def derive_event(self, event: PlainRecord) -> Columns:
        sources: SourcesByPath = dict(self._iter_param_sources(event))
        scope_refs = [f"{kind}:{event[kind]}" for kind in ("scene", "resolution") if event[kind]]
        if event["parent"]:
            scope_refs = []
        if TABLE in (event["audience"], event["logged_audience"]):
            param_refs = [source_ref for refs in sources.values() for source_ref in refs]
            line_refs = [f"event:{event['uid']}", *scope_refs, *param_refs]
            self._draft_lines[event["session"]].add_event(event, line_refs)
        return {
            "quotes": self._build_quotes(sources, event["created_at"]),
            "shown_to": self._get_seated_audience(event["created_at"]) if scope_refs else TABLE,
        }

    def derive_session(self, session: PlainRecord) -> Columns:
        draft_lines = self._draft_lines[session["pk"]]
        sources: SourcesByPath = {
            f"recap.{index}": draft_lines.find_sources(line)
            for index, line in enumerate(session["recap"].split("\n"))
        }
        quotes = self._build_quotes(sources, session["ended_at"] or session["started_at"])
        self._recap_quotes.setdefault(session["recap"], []).extend(quotes)
        return {"quotes": quotes}

    def derive_session_event(self, event: PlainRecord) -> Columns:
        """The text of `session.started` and `session.ended` is a copy of a recap."""
        quotes = self._recap_quotes.get(event["text"], ())
        return {
            "quotes": [
                quote | {"path": quote["path"].replace("recap.", "text.")} for quote in quotes
            ]
        }

    def _iter_param_sources(self, event: PlainRecord) -> Iterator[tuple[str, set[str]]]:
        kind, params, resolution_uid = event["kind"], event["params"], event["resolution"]
        own_refs = {f"character:{event['character']}"} if event["character"] else set()
        if speaker := params.get("speaker"):
            yield "params.speaker", own_refs or self._find_name_sources("", speaker)
        if not kind.startswith(_NAMING_KIND_PREFIXES):
            return
        if name := params.get("name"):
            yield "params.name", own_refs or self._find_name_sources(resolution_uid, name)
        for index, dice in enumerate(params.get("dice", ())):
            yield f"params.dice.{index}.name", self._find_name_sources(resolution_uid, dice["name"])
        for key in ("was", "wording"):
            if not (wording := params.get(key)):
                continue
            if kind.startswith("bet."):
                yield f"params.{key}", self._find_bet_sources(resolution_uid, wording)
            else:
                prefix = f"entry:{event['character']}:"
                refs = {ref for ref in self._truths_by_wording[wording] if ref.startswith(prefix)}
                yield f"params.{key}", refs or {UNKNOWN_TRUTH}

    def _find_name_sources(self, resolution_uid: str, name: str | None) -> set[str]:
        if not name:
            return set()
        candidates = self._characters_by_name[name] or {UNKNOWN_CHARACTER}
        return self._name_sources.get((resolution_uid, name), candidates)

    def _find_bet_sources(self, resolution_uid: str, wording: str) -> set[str]:
        if not wording:
            return set()
        candidates = self._truths_by_wording[wording] or {UNKNOWN_TRUTH}
        return self._bet_sources.get((resolution_uid, wording), candidates)

    def _build_quotes(self, sources: SourcesByPath, shown_at: datetime | None) -> list[StoredQuote]:
        shown_to = self._get_seated_audience(shown_at) if shown_at else GMS
        return [
            StoredQuote(path=path, source=source_ref, shown_to=shown_to)
            for path, source_refs in sources.items()
            for source_ref in sorted(set(source_refs))
        ]

    def _get_seated_audience(self, time: datetime) -> str:
        seat_uids = (
            seat["uid"]
            for seat in self._seats
            if seat["created_at"] <= time <= (seat["removed_at"] or time)
        )
        return build_audience(GMS, *seat_uids)
