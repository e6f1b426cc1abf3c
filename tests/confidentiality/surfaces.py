"""Every page, dialog and URL, with how to choose its parameters, or why it is exempt."""

from urllib.parse import urlencode

from tests.confidentiality import storage
from tests.confidentiality.entities import (
    PUBLICATION_KINDS,
    Bet,
    Character,
    Contribution,
    Handout,
    MapPage,
    Page,
    Post,
    Proposal,
    RandomTable,
    Resolution,
    Scene,
    SceneTruth,
    Session,
    SheetPart,
)
from tests.confidentiality.markers import MARKER_PREFIX, Request
from tests.confidentiality.rules.journal import INDEX_TITLE

SEARCH_KINDS = ("", "", "page", "scene", "sheet", "truth", "resolution", "bet", "post")


def choose_entity(game, entity_class):
    """Choose among all objects, removed ones too, and often one hidden from the reader."""
    entities = game.model.entities_by_class[entity_class]
    hidden = [each for each in entities if not game.surface_reader.is_in_label(each.get_label())]
    return game.choose_item(hidden if hidden and game.draw_boolean() else entities)


def use_uid(entity_class, name, parent_name=None, **constants):
    """Return a function that chooses the parameter `name`, and the uid of its parent."""

    def choose_params(game):
        entity = choose_entity(game, entity_class)
        parent_params = {parent_name: entity.parent.uid} if parent_name and entity.parent else {}
        return {**parent_params, name: entity.uid, **constants}

    return choose_params


def use_constants(**params):
    return lambda game: params


def use_any(*choosers):
    return lambda game: game.random.choice(choosers)(game)


def choose_marker(game):
    return game.choose_item(
        each for each in game.model.markers_by_text.values() if not each.is_image
    )


def choose_search_params(game):
    """Search for a prefix, of one marker or of many, so that the page repeats no whole marker."""
    prefix = choose_marker(game).text[: game.random.choice([-1, -2, len(MARKER_PREFIX)])]
    return {"q": prefix, "kind": game.random.choice(SEARCH_KINDS)}


def choose_api_search_params(game):
    return {"q": choose_search_params(game)["q"], "limit": 200}


def choose_link_params(game):
    entity_class, field_name = game.random.choice(
        [(Page, "title"), (Scene, "title"), (Character, "name")]
    )
    names = choose_entity(game, entity_class).list_markers(field_name)
    return {"to": game.random.choice([*names, choose_marker(game)]).text}


def choose_sheet_version_params(game):
    character = choose_entity(game, Character)
    moments = [*character.secrecies_by_version, choose_entity(game, Session).uid]
    return {"character": character.uid, "moment": game.random.choice(moments)}


def choose_comparison_params(game):
    character = choose_entity(game, Character)
    first, second = game.random.choices(list(character.secrecies_by_version), k=2)
    return {"character": character.uid, "from": first, "to": second}


def choose_folder_params(game):
    """The dialog repeats the name that it is given, so it must open only for a visible folder."""
    markers = choose_entity(game, Page).metadata.list_markers("folder")
    return {"folder": game.choose_item(markers).text}


def choose_page_version_params(game):
    page = choose_entity(game, Page)
    first, second = game.random.choices(list(page.markers_by_version), k=2)
    return {"page": page.uid, "version": first, "against": second}


def choose_map_params(game):
    page = choose_entity(game, MapPage)
    return {"page": page.uid, "image": page.image_uid}


def choose_session_params(game):
    session_uid = game.random.choice([choose_entity(game, Session).uid] * 3 + ["outside"])
    params = {"session": session_uid, "read": game.random.choice(["", "transcript"])}
    return params | (CHARACTER(game) if game.draw_boolean(0.3) else {})


def choose_publication_params(game):
    entity_class = game.random.choice(list(PUBLICATION_KINDS))
    return {
        "kind": PUBLICATION_KINDS[entity_class],
        "subject": choose_entity(game, entity_class).uid,
    }


def choose_public_params(game):
    """Mostly use the latest link, and sometimes a revoked one."""
    tokens = game.public_tokens if game.draw_boolean(0.2) else game.public_tokens[-1:]
    item_params = choose_publication_params(game) if game.draw_boolean(0.85) else {}
    return {"token": game.choose_item(tokens), **item_params}


def choose_overlay_params(game):
    """Choose among revoked links too, and add a parameter that only the table may obey."""
    token = game.choose_item(game.overlay_tokens)
    return {"token": token, "layout": "room", "story": "on", **TABLE_PARAMS(game)}


def choose_image_params(game):
    markers = game.model.markers_by_text.values()
    return {"image": game.choose_item(marker for marker in markers if marker.is_image).text}


def choose_poll_params(game):
    page = game.random.choice(list(PAGES))
    return {"live": page, **PAGES[page](game)}


NONE = use_constants()
CHARACTER = use_uid(Character, "character")
SCENE = use_uid(Scene, "scene")
RESOLUTION = use_uid(Resolution, "resolution")
JOURNAL_PAGE = use_uid(Page, "page")
TABLE_PARAMS = use_any(
    use_uid(Resolution, "resolution", "scene"),
    use_uid(Resolution, "past"),
    use_uid(Character, "sheet"),
    use_uid(Post, "before"),
    SCENE,
)
JOURNAL_PARAMS = use_any(NONE, use_constants(shelf="deleted"), use_constants(shelf="titles"))


def index_by_name(names_by_value):
    return {name: value for value, names in names_by_value.items() for name in names.split()}


PAGES = index_by_name({
    NONE: "still streaming publishing desk characters prisms random_tables people settings",
    TABLE_PARAMS: "table",
    JOURNAL_PARAMS: "journal",
    JOURNAL_PAGE: "journal-page",
    choose_map_params: "journal-map",
    use_constants(): "timeline",
    SCENE: "scene",
    CHARACTER: "sheet",
})  # fmt: skip

DIALOGS = index_by_name({
    NONE: """
        shortcuts limits gauge session_end scene_new new-character starting-chapters
        notifications scene_prompts awaited next-session session-date
    """,
    SCENE: """
        cast scene_edit scene_notes scene_conditions scene_limit scene_file scene_truths handout_new
    """,
    use_constants(pack="ebb-night"): "pack-preview pack-export template-gallery",
    lambda game: {"template": game.choose_item(storage.list_uids(game, "packs.CharacterTemplate"))}:
        "compose-character",
    RESOLUTION: "ruling dice-correction odds other-sheets",
    CHARACTER: "holders worldview",
    JOURNAL_PAGE: "page-metadata",
    choose_folder_params: "folder-rename",
    use_uid(Resolution, "resolution", side=1): "obstacle",
    use_uid(Bet, "bet", "resolution"): "bet",
    use_uid(Contribution, "contribution", "resolution"): "contribution",
    use_uid(Proposal, "consequence"): "proposal",
    use_uid(Post, "entry"): "correction",
    use_constants(): "new-pin",
    use_any(JOURNAL_PAGE, use_uid(Session, "session")): "world-date",
    use_uid(Post, "post"): "post",
    use_uid(Session, "session"): "session",
    use_uid(RandomTable, "table"): "random_table random_table_edit",
    use_uid(SceneTruth, "truth"): "scene_truth",
    use_uid(Handout, "handout"): "handout handout_edit",
    use_uid(SheetPart, "entry", "character"): "lineage",
    use_any(
        lambda game: RESOLUTION(game) | CHARACTER(game),
        use_uid(Resolution, "resolution", place="scene"),
        use_uid(Resolution, "resolution", place="world"),
    ): "consequence",
    use_any(
        lambda game: {"to": game.model.entities_by_class[Page][0].uid}, use_uid(Page, "to")
    ): "backlinks",
    use_any(
        choose_link_params, use_uid(Page, "uid"), use_uid(Scene, "uid"), use_uid(Character, "uid")
    ): "preview",
    lambda game: {"seat": game.random.choice(game.model.seats).uid}: "seat-name",
})  # fmt: skip

URLS = index_by_name({
    NONE: """
        inbox inbox_unread next_session_calendar
        home waiting account delete_account delete_campaign people settings prisms prism_preview
        characters desk bookmark journal_new journal_preview statistics publishing export
        download_archive download_book download_markdown locked_whispers random_tables
        campaign_import streaming create_token
        api_get_campaign api_list_characters api_list_scenes api_list_resolutions api_list_pages
    """,
    use_constants(scenes="on", secrets="on"): "download_pack",
    TABLE_PARAMS: "table",
    JOURNAL_PARAMS: "journal",
    JOURNAL_PAGE: "journal_page journal_edit api_get_page",
    SCENE: "scene api_get_scene",
    CHARACTER: "sheet sheet_export api_get_character",
    use_any(NONE, CHARACTER): "chronicle",
    use_any(CHARACTER, use_uid(Character, "character", steps="all")): "sheet_history",
    use_uid(Character, "into"): "sheet_import sheet_preview",
    use_uid(Post, "entry"): "chronicle_entry",
    RESOLUTION: "chronicle_resolution api_get_resolution",
    use_constants(order="newest", limit=200): "api_list_events",
    choose_api_search_params: "api_search_campaign",
    use_any(NONE, choose_publication_params): "publishing_preview",
    choose_sheet_version_params: "sheet_at",
    choose_comparison_params: "sheet_comparison",
    choose_map_params: "journal_map",
    use_constants(): "timeline download_pdf",
    choose_page_version_params: "journal_history",
    choose_session_params: "chronicle_session",
    choose_search_params: "search link_names",
    choose_link_params: "link",
    choose_public_params: "public",
    choose_overlay_params: "overlay overlay_live",
    choose_image_params: "image",
    choose_poll_params: "live",
})  # fmt: skip

POST_DATA = {
    "journal_preview": {"text": f"[[{INDEX_TITLE}]]"},
    "sheet_preview": {"text": "# Wren"},
}

EXEMPT_URLS = index_by_name({
    "Every rule posts to it, and its response is checked.": "do api_run_command",
    "Each seat's stream is read with its frames.": "api_stream_events",
    "Each dialog is a surface of its own.": "dialog",
    "A rule posts to it, and it only redirects.": "restore_campaign",
    "It reads no campaign.": """
        healthz rules odds try_a_roll sign_in sign_out sign_up sign_up_by_link change_password
        reset_password sign_out_device service_worker push_subscription
        save_email confirm_email unsubscribe_email api_reference api_openapi revoke_token
    """,
    "It creates another campaign, from the demo or from the user's own file.": """
        demo import import_begin import_chunk import_finish transfer_progress
    """,
    "It needs an import of the GM's own files, which no rule makes: see tests/importing.": """
        import_preview import_apply import_report import_share import_undo
    """,
    "Only the site's owner can open it, who is not a viewer here.": """
        owner owner_sign_up owner_invite owner_revoke owner_reset owner_suspend
        owner_campaigns owner_assign_gm owner_close_public_link owner_backups owner_create_backup
    """,
    "It takes a secret token, and shows only the names of the campaign and of a seat.": """
        join take_seat
    """,
})  # fmt: skip

# The parameters that are part of a URL's path, in their order there.
_PATH_PARAMS = index_by_name({
    ("character",): "sheet sheet_export sheet_history sheet_comparison api_get_character",
    ("character", "moment"): "sheet_at",
    ("page",): "journal_page journal_edit journal_history api_get_page",
    ("page", "image"): "journal_map",
    ("scene",): "scene api_get_scene",
    ("entry",): "chronicle_entry",
    ("resolution",): "chronicle_resolution api_get_resolution",
    ("session",): "chronicle_session",
    ("kind", "subject"): "publishing_preview",
    ("token", "kind", "subject"): "public",
    ("token",): "overlay overlay_live",
    ("image",): "image",
    ("live",): "live",
})  # fmt: skip

SURFACES = [*URLS, *(f"dialog/{name}" for name in DIALOGS)]
# Relative frequencies in the sample. The others have 1.
SURFACE_WEIGHTS = {
    "search": 10,
    "public": 10,
    "overlay": 3,
    "chronicle_session": 5,
    "chronicle_resolution": 3,
    "inbox": 5,
    "api_get_resolution": 3,
    "api_list_events": 3,
    "api_search_campaign": 3,
    "link_names": 3,
    "sheet_at": 3,
    "sheet_history": 3,
    "image": 3,
    "live": 3,
    "download_book": 0.3,
    "download_pdf": 0.1,
    "download_markdown": 0.3,
}


def build_open_dialog_request(game):
    """Poll for the update of an open dialog. "View as" may preview a handout: see `checks`."""
    name = game.random.choice([name for name in DIALOGS if name != "handout"])
    headers = {"Dialog": f"{name}?{urlencode(DIALOGS[name](game))}#1"}
    return Request("live", ("still",), headers=headers)


def build_page_params(game, page, reader):
    game.surface_reader = reader
    return PAGES[page](game)


def build_surface_request(game, surface, reader):
    game.surface_reader = reader
    if surface == "live" and game.draw_boolean():
        return build_open_dialog_request(game)
    if surface not in URLS:
        dialog = surface.removeprefix("dialog/")
        return Request("dialog", (dialog,), DIALOGS[dialog](game))
    query = dict(URLS[surface](game))
    args = tuple(query.pop(name) for name in _PATH_PARAMS.get(surface, ()) if name in query)
    return Request(surface, args, query, POST_DATA.get(surface))
