"""Fills the labels of characters, scenes, their contents, resolutions and announcements.

It changes no schema, because PostgreSQL rejects that in a transaction with pending triggers.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from django.db import migrations

from campaigns.label_upgrade import (
    CLOSING_EVENT_KINDS,
    SOURCE_KIND_BY_EVENT_KIND,
    LabelUpgrade,
    PlainRecord,
)

CONTENT_KIND_BY_MODEL = {"SceneTruth": "scene_truth", "CastMember": "cast", "Handout": "handout"}


def derive_labels(apps: Any, _schema_editor: Any) -> None:
    for campaign_id in apps.get_model("campaigns.Campaign").objects.values_list("pk", flat=True):
        derive_campaign_labels(apps, campaign_id)


def derive_campaign_labels(apps: Any, campaign_id: int) -> None:
    def query_rows(model_label: str) -> Any:
        return apps.get_model(model_label).objects.filter(campaign=campaign_id).order_by("pk")

    upgrade = LabelUpgrade()
    characters = query_rows("sheets.Character")
    players = defaultdict(list)
    for uid, seat_uid in characters.exclude(players=None).values_list("uid", "players__uid"):
        players[uid].append(seat_uid)
    update_rows(
        characters,
        lambda record: upgrade.derive_character({**record, "players": players[record["uid"]]}),
        "hidden",
    )
    update_rows(query_rows("resolution.Scene"), upgrade.derive_scene, "state", "audience")
    for model_name, source_kind in CONTENT_KIND_BY_MODEL.items():
        derive_content = partial(upgrade.derive_scene_content, source_kind)
        update_rows(query_rows(f"resolution.{model_name}"), derive_content, "scene__uid", "hidden")
    events = query_rows("campaigns.Event")
    closing_events = events.filter(kind__in=CLOSING_EVENT_KINDS)
    for event in closing_events.values("kind", "resolution", "audience"):
        upgrade.add_closing_event(event)
    resolutions = query_rows("resolution.Resolution")
    update_rows(resolutions, upgrade.derive_resolution, "scene__uid", "state")
    # An event with an empty audience is the receipt of a command.
    announcements = events.filter(kind__in=SOURCE_KIND_BY_EVENT_KIND).exclude(audience="")
    event_lookups = ("kind", "audience", "scene", "character", "params")
    update_rows(announcements, upgrade.derive_event, *event_lookups)


def update_rows(rows: Any, derive: Callable[[PlainRecord], dict[str, str]], *lookups: str) -> None:
    keys = [lookup.removesuffix("__uid") for lookup in ("uid", *lookups)]
    for pk, *values in list(rows.values_list("pk", "uid", *lookups)):
        record = dict(zip(keys, values, strict=True))
        rows.model.objects.filter(pk=pk).update(**derive(record))


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0006_add_event_parent"),
        ("resolution", "0004_add_audiences"),
        ("sheets", "0002_add_character_audience"),
    ]
    run_before = [("sheets", "0003_remove_character_hidden")]

    operations = [migrations.RunPython(derive_labels)]
