from io import BytesIO

import PIL.Image
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.commands import PLAYERS, compute_version_token
from campaigns.merging.fields import encode_base
from sheets.components.conflicts import get_entry_values
from sheets.document.markdown.serializer import serialize_sheet
from sheets.document.sheet import Secrecy
from sheets.loaders import get_characters
from sheets.selectors import characters as selectors_characters
from sheets.selectors.history import list_versions
from tests.commands import NON_GM_SEATS, register_case, register_live_pages

NON_OWNER_SEATS = ("french", "spectator")


class CharacterFixture:
    """The English player's character, Wren, with one truth per secrecy level in one chapter."""

    def __init__(self, campaign):
        self.campaign = campaign
        self.uid = campaign.english.run_command("character.create", name="Wren", prism="theism").uid
        self.chapter_id = campaign.english.run_command(
            "chapter.add", **self.build_fields(title="Bonds")
        ).uid
        self.public_truth_id = self.add_truth(campaign.english, "Col's trust", Secrecy.TABLE)
        self.owner_secret_id = self.add_truth(
            campaign.english, "Owes the salt guild", Secrecy.OWNER, "Forty marks"
        )
        self.gm_secret_id = self.add_truth(
            campaign.gm, "Marked by the river", Secrecy.GM, "She does not know"
        )

    def build_fields(self, **fields):
        return {"character": self.uid, **fields}

    def add_truth(self, seat_client, wording, secrecy, note=""):
        fields = self.build_fields(
            chapter=self.chapter_id, wording=wording, note=note, secrecy=int(secrecy)
        )
        return seat_client.run_command("truth.add", **fields).uid

    def get_sheet(self, seat_client):
        return selectors_characters.get_sheet(seat_client.build_context(), self.uid)

    def build_edit_fields(self, entry_id, wording, **fields):
        current_entry = self.get_sheet(self.campaign.gm).find_entry(entry_id)
        return (
            self.build_fields(
                entry=entry_id,
                base=encode_base(**get_entry_values(current_entry)),
                wording=wording,
                note=current_entry.note,
            )
            | fields
        )

    def get_first_version_uid(self):
        return list_versions(self.campaign.gm.build_context(), self.uid)[0].uid


def create_hidden_character(campaign):
    return {"character": campaign.gm.run_command("character.create", name="The ferryman").uid}


def build_image_upload():
    buffer = BytesIO()
    PIL.Image.new("RGB", (8, 8), "teal").save(buffer, "PNG")
    return SimpleUploadedFile("portrait.png", buffer.getvalue())


@register_live_pages
def list_sheet_pages(campaign):
    characters = get_characters(campaign.gm.build_context().snapshot)
    return [("characters", {}), *(("sheet", {"character": uid}) for uid in characters)]


@register_case("character.import", by=PLAYERS)
def arrange_import_sheet(campaign):
    return campaign.french, {"text": "# Éloi\n\n## Signes\n- Discret\n- Déserteur {secret}"}


@register_case("character.import", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_import_additional_secret(campaign):
    character = CharacterFixture(campaign)
    text = serialize_sheet(character.get_sheet(campaign.gm)) + "- Her father lives {gm}"
    return campaign.gm, {
        "text": text,
        "into": character.uid,
        "seen": compute_version_token(character.get_sheet(campaign.gm)),
    }


@register_case("character.create", by=PLAYERS)
def arrange_create_character_as_player(campaign):
    return campaign.french, {"name": "Éloi", "prism": "animism"}


@register_case("character.create", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_create_character_as_gm(campaign):
    return campaign.gm, {"name": "The ferryman"}


@register_case("character.copy", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_copy_character_as_gm(campaign):
    return campaign.gm, CharacterFixture(campaign).build_fields()


@register_case("character.assign", by=PLAYERS)
def arrange_reassign_character(campaign):
    return campaign.english, CharacterFixture(campaign).build_fields(
        players=[campaign.french.seat_uid]
    )


@register_case("character.assign", by=PLAYERS, hidden_from=NON_OWNER_SEATS)
def arrange_assign_hidden_character(campaign):
    return campaign.gm, create_hidden_character(campaign) | {"players": [campaign.english.seat_uid]}


@register_case("character.show")
def arrange_show_character(campaign):
    return campaign.gm, create_hidden_character(campaign)


@register_case("character.hide")
def arrange_hide_character(campaign):
    return campaign.gm, CharacterFixture(campaign).build_fields()


@register_case("character.retire", by=PLAYERS)
def arrange_retire_character(campaign):
    return campaign.english, CharacterFixture(campaign).build_fields()


@register_case("character.bring_back", by=PLAYERS)
def arrange_restore_character(campaign):
    player, fields = arrange_retire_character(campaign)
    player.run_command("character.retire", **fields)
    return player, fields


@register_case("character.edit", by=PLAYERS)
def arrange_rename_character(campaign):
    return campaign.english, CharacterFixture(campaign).build_fields(
        name="Wren of the Weirs", voice="Water remembers"
    )


@register_case("character.portrait", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_set_hidden_character_portrait(campaign):
    return campaign.gm, create_hidden_character(campaign) | {"picture": build_image_upload()}


@register_case("character.worldview", by=PLAYERS)
def arrange_set_heroic_worldview(campaign):
    return campaign.english, CharacterFixture(campaign).build_fields(
        prism="theism", mode="heroic", scale=2, lunar="on"
    )


@register_case("truth.add", by=PLAYERS)
def arrange_add_multiple_truths(campaign):
    character = CharacterFixture(campaign)
    return campaign.english, character.build_fields(
        chapter=character.chapter_id, before=character.public_truth_id, wording="Quick\nKind"
    )


@register_case("truth.add", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_add_gm_secret(campaign):
    return campaign.gm, CharacterFixture(campaign).build_fields(
        wording="Her father lives", secrecy=2
    )


@register_case("truth.edit", by=PLAYERS)
def arrange_edit_truth(campaign):
    character = CharacterFixture(campaign)
    return campaign.english, character.build_edit_fields(
        character.public_truth_id, "Col's mistrust"
    )


@register_case("truth.edit", by=PLAYERS, hidden_from=NON_OWNER_SEATS)
def arrange_edit_secret_truth(campaign):
    character = CharacterFixture(campaign)
    return campaign.english, character.build_edit_fields(character.owner_secret_id, "Owes everyone")


@register_case("truth.secrecy", by=PLAYERS)
def arrange_reveal_truth(campaign):
    character = CharacterFixture(campaign)
    return campaign.gm, character.build_fields(entry=character.gm_secret_id, secrecy=0)


@register_case("truth.secrecy", by=PLAYERS, hidden_from=NON_OWNER_SEATS)
def arrange_reveal_truth_to_owner(campaign):
    character = CharacterFixture(campaign)
    return campaign.gm, character.build_fields(entry=character.gm_secret_id, secrecy=1)


@register_case("truth.move", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_move_secret_truth(campaign):
    character = CharacterFixture(campaign)
    return campaign.gm, character.build_fields(
        entry=character.gm_secret_id, chapter=character.chapter_id, before=character.owner_secret_id
    )


@register_case("truth.remove", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_remove_secret_truth(campaign):
    character = CharacterFixture(campaign)
    return campaign.gm, character.build_fields(entry=character.gm_secret_id)


@register_case("chapter.add", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_add_secret_chapter(campaign):
    return campaign.gm, CharacterFixture(campaign).build_fields(title="Her true name", secrecy=2)


@register_case("chapter.retitle", by=PLAYERS)
def arrange_rename_chapter(campaign):
    character = CharacterFixture(campaign)
    return campaign.english, character.build_fields(chapter=character.chapter_id, title="Ties")


@register_case("chapter.secrecy", by=PLAYERS)
def arrange_hide_chapter(campaign):
    character = CharacterFixture(campaign)
    return campaign.english, character.build_fields(chapter=character.chapter_id, secrecy=1)


@register_case("chapter.unhide", by=PLAYERS)
def arrange_undo_hide_chapter(campaign):
    player, fields = arrange_hide_chapter(campaign)
    return player, player.run_command("chapter.secrecy", **fields).undo[1]


@register_case("chapter.reveal", by=PLAYERS)
def arrange_reveal_chapter(campaign):
    player, fields = arrange_hide_chapter(campaign)
    player.run_command("chapter.secrecy", **fields)
    return player, fields


@register_case("chapter.move", by=PLAYERS)
def arrange_move_chapter(campaign):
    character = CharacterFixture(campaign)
    return campaign.english, character.build_fields(
        chapter=character.chapter_id, before=character.get_sheet(campaign.gm).chapters[0].id
    )


@register_case("chapter.remove", by=PLAYERS)
def arrange_remove_chapter(campaign):
    character = CharacterFixture(campaign)
    return campaign.english, character.build_fields(chapter=character.chapter_id)


@register_case("sheet.recover", by=PLAYERS)
def arrange_recover_removed_chapter(campaign):
    player, fields = arrange_remove_chapter(campaign)
    player.run_command("chapter.remove", **fields)
    return player, {"character": fields["character"], "part": fields["chapter"]}


@register_case("sheet.restore", by=PLAYERS)
def arrange_restore_sheet_version(campaign):
    character = CharacterFixture(campaign)
    return campaign.english, character.build_fields(moment=character.get_first_version_uid())


@register_case("sheet.keep_edits", by=PLAYERS)
@register_case("sheet.undo_edits", by=PLAYERS)
def arrange_review_gm_edit(campaign):
    character = CharacterFixture(campaign)
    character.add_truth(campaign.gm, "Fears deep water", Secrecy.TABLE)
    version = list_versions(campaign.gm.build_context(), character.uid)[-1]
    return campaign.english, character.build_fields(version=version.uid)


@register_case("campaign.starting_chapters")
def arrange_set_starting_chapters(campaign):
    return campaign.gm, {"titles": "Origins\nBonds"}
