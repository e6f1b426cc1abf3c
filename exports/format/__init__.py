"""The export format. Every released version stays readable: `tests/exports` has their samples."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict
from pydantic.json_schema import models_json_schema

from campaigns.value_types import Uid
from exports.format import (
    campaign,
    events,
    imports,
    journal,
    maps_and_dates,
    packs,
    random_tables,
    resolutions,
    rolls,
    scenes,
    sheets,
)
from exports.format.record import Record

FORMAT_VERSION = 2
MANIFEST_FILENAME = "manifest.json"

# In import order: a record references only records of earlier tables.
RECORD_CLASSES: tuple[type[Record], ...] = (
    campaign.CampaignRecord,
    campaign.RulesRecord,
    campaign.SeatRecord,
    campaign.SessionRecord,
    campaign.NextSessionRecord,
    campaign.ImageRecord,
    campaign.PrismRecord,
    random_tables.RandomTableRecord,
    sheets.CharacterRecord,
    packs.CharacterTemplateRecord,
    sheets.CharacterImageRecord,
    scenes.SceneRecord,
    scenes.CastRecord,
    scenes.HandoutRecord,
    resolutions.ResolutionRecord,
    scenes.SceneTruthRecord,
    scenes.PlayedSceneRecord,
    scenes.PlayedHandoutRecord,
    scenes.PlayedTruthRecord,
    sheets.SheetVersionRecord,
    resolutions.ContributionRecord,
    resolutions.BetRecord,
    rolls.RollRecord,
    resolutions.ConsequenceRecord,
    events.EventRecord,
    events.PostImageRecord,
    journal.CorrectionRecord,
    journal.PageRecord,
    journal.PageVersionRecord,
    journal.PageImageRecord,
    journal.PublishedItemRecord,
    maps_and_dates.MapPinRecord,
    maps_and_dates.WorldDateRecord,
    imports.ImportRunRecord,
    imports.ImportedItemRecord,
)

# Models that are not exported, each with the reason.
EXCLUDED_MODELS = {
    "accounts.User": "accounts belong to the installation",
    "accounts.AccountLink": "a token",
    "accounts.Device": "sessions belong to the installation",
    "accounts.SitePolicy": "it belongs to the installation",
    "api.ApiToken": "a token",
    "api.StoredResponse": "it only serves a retry",
    "campaigns.Invite": "a token",
    "campaigns.SeatLink": "a token",
    "campaigns.SeatRequest": "accounts belong to the installation",
    "campaigns.SeatSignOut": "accounts belong to the installation",
    "campaigns.WhisperLock": "it names accounts",
    "packs.PackUpload": "a file that awaits its import",
    "packs.PackImport": "it only serves an Undo",
    "chat.Pause": "transient state",
    "chat.Bookmark": "a private read position",
    "notifications.DiscordUser": "it identifies a person, and an imported seat has no holder",
    "notifications.EmailAddress": "accounts belong to the installation",
    "notifications.Webhook": "its URL is a secret",
    "notifications.OutboxMessage": "a message that is not yet sent",
    "notifications.DestinationLock": "transient state",
    "notifications.Notification": "a private inbox",
    "notifications.ScanCursor": "transient state",
    "notifications.SeatPreference": "a private setting",
    "notifications.PushSubscription": "devices belong to the installation",
    "notifications.VapidKey": "a secret of the installation",
    "archive.PublicLink": "a token",
    "table.OverlayLink": "a token",
    "archive.CampaignStatistics": "statistics are recomputed",
    "archive.ResolutionStatistics": "statistics are recomputed",
    "search.IndexEntry": "the search index is rebuilt",
    "search.IndexVersion": "the search index is rebuilt",
}


class Manifest(BaseModel):
    """The format version and the visibility scope of the export."""

    model_config = ConfigDict(extra="forbid", strict=True)

    format: Literal[1, 2]
    scope: Literal["everything", "gm", "seat"]
    seat: Uid | None


def list_record_classes(format_version: int) -> list[type[Record]]:
    return [
        record_class
        for record_class in RECORD_CLASSES
        if record_class.first_format_version <= format_version
    ]


def get_table_path(record_class: type[Record]) -> str:
    return f"tables/{record_class.table}.jsonl"


def get_image_path(image_uid: str) -> str:
    return f"images/{image_uid}.webp"


def build_json_schema() -> dict[str, Any]:
    """Build the JSON Schema: one property for each file of the ZIP; a table is an array."""
    models: list[type[BaseModel]] = [Manifest, *RECORD_CLASSES]
    refs, definitions = models_json_schema([(model, "validation") for model in models])
    files = {MANIFEST_FILENAME: refs[Manifest, "validation"]}
    for record_class in RECORD_CLASSES:
        line_schema = refs[record_class, "validation"]
        files[get_table_path(record_class)] = {"type": "array", "items": line_schema}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A Regard campaign, format {FORMAT_VERSION}",
        "type": "object",
        "properties": files,
        "required": list(files),
        **definitions,
    }
