"""The users allowed to open each URL. Tests fail for an unlisted URL."""

from campaigns.models import Image, PlaySession
from journal.choices import PageVisibility
from sheets.selectors.history import list_versions
from tests.commands.sheets import build_image_upload
from tests.importing.helpers import import_notes

NOBODY = ()
GM = ("gm",)
PLAYERS = (*GM, "english", "french")
MEMBERS = (*PLAYERS, "spectator")
OWNER = ("owner",)
SIGNED_IN = (*MEMBERS, "outsider", "owner")
ANYONE = (*SIGNED_IN, "anonymous")


def index_rules_by_name(rules):
    return {name: allowed_users for allowed_users, names in rules.items() for name in names.split()}


# NOBODY lists URLs that need a valid token or upload (tests pass an invalid one) or a deleted
# campaign. A job is looked up among the user's own. Sign-up is closed.
URLS = index_rules_by_name({
    ANYONE: """
        healthz home sign_in sign_out rules odds try_a_roll service_worker api_reference api_openapi
    """,
    SIGNED_IN: """
        save_email create_token revoke_token
        account change_password delete_account sign_up demo waiting import import_begin
        import_chunk transfer_progress sign_out_device inbox inbox_unread push_subscription
    """,
    OWNER: """
        owner owner_sign_up owner_invite owner_revoke owner_reset owner_suspend
        owner_campaigns owner_assign_gm owner_close_public_link owner_backups owner_create_backup
    """,
    MEMBERS: """
        next_session_calendar
        table do live dialog image bookmark people locked_whispers scene random_tables
        characters sheet sheet_history sheet_comparison sheet_at sheet_export
        journal journal_page journal_history journal_preview link link_names search
        chronicle chronicle_entry chronicle_resolution
        chronicle_session statistics timeline journal_map
        export download_archive download_book download_pdf download_markdown
    """,
    PLAYERS: """
        journal_new journal_edit sheet_import sheet_preview
    """,
    GM: """
        streaming download_pack campaign_import import_report import_undo import_share
        delete_campaign desk prisms prism_preview settings publishing publishing_preview
    """,
    NOBODY: """
        join take_seat sign_up_by_link reset_password import_finish import_preview import_apply
        overlay overlay_live public restore_campaign confirm_email unsubscribe_email
        api_get_campaign api_list_characters api_get_character api_list_scenes api_get_scene
        api_list_resolutions api_get_resolution api_list_events api_stream_events api_list_pages
        api_get_page api_search_campaign api_run_command
    """,
})  # fmt: skip


def create_portrait(campaign):
    campaign.gm.run_command(
        "character.portrait", character=campaign.ysolde_uid, picture=build_image_upload()
    )
    return Image.objects.get(campaign__uid=campaign.uid).uid


def get_or_create_portrait(campaign):
    image = Image.objects.filter(campaign__uid=campaign.uid).first()
    return image.uid if image else create_portrait(campaign)


def create_page_with_image(campaign):
    text = f"High. ![](image:{get_or_create_portrait(campaign)})"
    fields = {"title": "The pass", "text": text, "readers": PageVisibility.TABLE}
    return campaign.gm.run_command("page.create", **fields).uid


def start_session(campaign):
    campaign.gm.run_command("session.start")
    return campaign.gm.build_context().query_visible(PlaySession).get().uid


# For each URL argument, a factory of a uid that every member can view.
UID_FACTORIES = {
    "character": lambda campaign: campaign.ysolde_uid,
    "entry": lambda campaign: (
        campaign.gm.run_command("post.write", text="A horn.", scene=campaign.scene_uid).uid
    ),
    "image": get_or_create_portrait,
    "moment": lambda campaign: (
        list_versions(campaign.gm.build_context(), campaign.ysolde_uid)[0].uid
    ),
    "page": create_page_with_image,
    "resolution": lambda campaign: campaign.resolution.throw_and_reveal(2, 4, 1).uid,
    "run": lambda campaign: import_notes(campaign, {"Mill.md": "Old."}).uid,
    "scene": lambda campaign: campaign.scene_uid,
    "session": start_session,
    "subject": lambda campaign: campaign.ysolde_uid,
}
LITERAL_ARGUMENTS = {
    "command": "post.write",
    "dialog": "shortcuts",
    "job": "a" * 16,
    "kind": "sheet",
    "live": "table",
    "token": "a" * 32,
}
