"""Reads ids, workflow states and version tokens from the product. It reads no audience."""

from django.apps import apps

from sheets.components.conflicts import compute_entry_token
from sheets.document.sheet import load_sheet


def query_rows(game, model_name, **filters):
    rows = apps.get_model(model_name)._base_manager
    return rows.filter(campaign__uid=game.campaign.uid, **filters).order_by("pk")


def list_uids(game, model_name, **filters):
    return list(query_rows(game, model_name, **filters).values_list("uid", flat=True))


def get_latest_value(game, model_name, column="uid", **filters):
    return query_rows(game, model_name, **filters).values_list(column, flat=True).last()


def list_live_scene_uids(game):
    return list_uids(game, "resolution.Scene", state="live")


def load_latest_sheet(game, character):
    """Return the uid and the document of the latest version of `character`."""
    version = query_rows(game, "sheets.SheetVersion", character__uid=character.uid).last()
    return version.uid, load_sheet(version.document)


def get_entry_token(game, entry):
    _version_uid, sheet = load_latest_sheet(game, entry.parent)
    return compute_entry_token(sheet.find_entry(entry.uid))
