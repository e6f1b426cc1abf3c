"""A campaign that uses every exported model. The prefix of each secret text names its audience."""

from campaigns.models import Event
from tests.commands.attendance import schedule_session
from tests.commands.discord import create_webhook
from tests.commands.journal import build_page_edit_fields, create_page
from tests.commands.maps_and_dates import add_pin
from tests.commands.prisms import OMENS_PRISM_FIELDS
from tests.commands.sheets import build_image_upload
from tests.importing.helpers import build_png, import_notes
from tests.support.packs import PACK_HEADER, SMALL_PACK, build_pack_upload, import_pack_source
from tests.support.resolution_driver import ResolutionDriver


def populate_campaign(campaign):
    gm = campaign.gm
    gm.run_command("rules.preset", game="glorantha")
    import_pack_source(gm, PACK_HEADER + '[archetypes.scout]\nname = "Scout"')
    gm.run_command("pack.upload", file=build_pack_upload(SMALL_PACK))
    gm.run_command("invite.create")
    create_webhook(campaign)
    session_uid = gm.run_command("session.start").uid
    _create_sheets(campaign)
    _create_dice_results(campaign)
    _create_scenes(campaign)
    played_uids = _create_played_content(campaign)
    _create_posts(campaign)
    _create_settled_resolution(campaign)
    gm.run_command(
        "session.end", session=session_uid, title="Out", recap="We left.", backstage="GM-backstage"
    )
    _edit_played_content(campaign, *played_uids)
    gm.run_command("session.start")
    schedule_session(campaign)
    campaign.english.run_command("session.answer", answer="no")
    _create_journal_pages(campaign)
    _import_sheet(campaign)
    _create_chronicle_items(campaign, session_uid)
    campaign.partial_roll = ResolutionDriver(campaign, focus="Does the rope hold?")
    campaign.revealed_contribution = campaign.partial_roll.add_character(campaign.ysolde_uid, 2)
    campaign.unrevealed_contribution = campaign.partial_roll.add_obstacle(3)
    campaign.partial_roll.throw_dice(2, 3, 5, 1, 5).reveal_roll(campaign.revealed_contribution)
    return campaign


def _create_sheets(campaign):
    prism_uid = campaign.gm.run_command("prism.save", **OMENS_PRISM_FIELDS).uid
    campaign.gm.run_command(
        "character.portrait", character=campaign.ysolde_uid, picture=build_image_upload()
    )
    campaign.add_truth(campaign.ysolde_uid, "Éloïse’s debt 💀")
    campaign.add_truth(campaign.ysolde_uid, "EDITH-truth", secrecy=1)
    campaign.add_truth(campaign.ysolde_uid, "GM-truth", secrecy=2)
    campaign.add_truth(campaign.orrin_uid, "Hears the river")
    campaign.villain = campaign.create_character("GM-villain", prism=f"own:{prism_uid}")
    campaign.gm.run_command(
        "character.portrait", character=campaign.villain, picture=build_image_upload()
    )


def _create_dice_results(campaign):
    campaign.gm.run_command("random_table.create", name="Sky", text="1-3 Rain\n4-6 Fog")
    campaign.gm.run_command("random_table.create", name="GM-table", text="GM-entry", hidden="on")
    campaign.gm.run_command("dice.roll", text="GM-table")
    campaign.english.run_command("dice.roll", text="2d8kh1-9 Stealth")
    campaign.english.run_command("oracle.ask", question="Is it locked?", chance=75)


def _create_played_content(campaign):
    gm, scene_uid = campaign.gm, campaign.scene_uid
    handout_uid = gm.run_command("handout.add", scene=scene_uid, title="A map").uid
    gm.run_command("handout.reveal", handout=handout_uid)
    return handout_uid, gm.run_command("scene_truth.add", scene=scene_uid, wording="Fog").uid


def _edit_played_content(campaign, handout_uid, truth_uid):
    gm = campaign.gm
    gm.run_command("scene.edit", scene=campaign.scene_uid, title="The high pass", description="Ice")
    gm.run_command("handout.edit", handout=handout_uid, title="A torn map")
    gm.run_command("scene_truth.edit", truth=truth_uid, wording="Thick fog")


def _create_scenes(campaign):
    gm, scene_uid = campaign.gm, campaign.scene_uid
    gm.run_command("scene.create", title="GM-scene", truths="GM-scene-truth")
    gm.run_command("scene_truth.add", scene=scene_uid, wording="Driving rain")
    gm.run_command("scene_truth.add", scene=scene_uid, wording="GM-hidden-truth", hidden="on")
    gm.run_command("cast.add", scene=scene_uid, characters=[campaign.villain])
    gm.run_command("handout.add", scene=scene_uid, title="GM-handout")
    restricted_scene_fields = {
        "title": "EDITH-scene",
        "seats": [campaign.english.seat_uid],
        "live": "on",
        "beside": "on",
    }
    ResolutionDriver(
        campaign,
        scene=gm.run_command("scene.create", **restricted_scene_fields).uid,
        focus="EDITH-focus",
    )


def _create_posts(campaign):
    campaign.english.run_command(
        "post.write", text="*Onward.*\u2028Or not.", character=campaign.ysolde_uid
    )
    campaign.english.run_command(
        "post.write", text="PAIR-whisper", voice="whisper", to=[campaign.french.seat_uid]
    )
    campaign.gm.run_command("roll.quick", left=2, right=1)


def _create_settled_resolution(campaign):
    driver = ResolutionDriver(
        campaign, focus="Do we cross?", left_outcome="Across", right_outcome="Caught"
    )
    driver.add_bets(campaign.english, "Knows every pass", "Good boots")
    driver.add_obstacle(2, prism="mysticism")
    driver.throw_and_reveal(2, 4, 1, 3)
    target_fields = {"place": "sheet", "character": campaign.ysolde_uid}
    driver.run_command(campaign.english, "consequence.write", wording="Soaked", **target_fields)
    driver.run_command(campaign.gm, "consequence.write", wording="Owes the guide", **target_fields)
    follow_on_uid = driver.run_command(campaign.gm, "resolution.follow_on").uid
    campaign.english.run_command("bet.repeat", resolution=follow_on_uid)


def _create_journal_pages(campaign):
    image_uid = campaign.english.run_command("page.upload", picture=build_image_upload()).uid
    attempt_uid = campaign.english.run_command(
        "post.write", text="/try climb", images=[image_uid]
    ).uid
    campaign.gm.run_command("post.write", text="Careful, @Edith.", reply_to=attempt_uid)
    page_uid = create_page(campaign.english, text=f"![The mill](image:{image_uid})")
    campaign.english.run_command("page.edit", **build_page_edit_fields(page_uid, title="The mill"))
    secret_page_uid = create_page(campaign.gm, "GM-page", readers="gm")
    for target_uid in (campaign.ysolde_uid, secret_page_uid):
        add_pin(campaign.gm, {"page": page_uid, "image": image_uid}, target_uid)
    campaign.gm.run_command("page.set_date", page=secret_page_uid, text="GM-date")
    metadata = {"folder": "Places/North", "tags": "river", "aliases": "Her home"}
    campaign.english.run_command("page.describe", page=page_uid, **metadata)
    campaign.english.run_command("pages.move", pages=[page_uid], folder="Places")
    commented_text = f"![The mill](image:{image_uid}) %%GM-comment%%"
    campaign.gm.run_command("page.edit", **build_page_edit_fields(page_uid, text=commented_text))
    campaign.gm.run_command("page.delete", page=create_page(campaign.gm, "NOBODY-page"))


def _import_sheet(campaign):
    note = "# GM-import\n## Marks\n![](mark.png)\n- Scar\n- Brand\n- [[GM-missing]]"
    import_notes(campaign, {"heroes/GM-import.md": note, "mark.png": build_png()})


def _create_chronicle_items(campaign, session_uid):
    event_uid = Event.objects.get(campaign__uid=campaign.uid, kind="post.character").uid
    campaign.gm.run_command("session.set_date", session=session_uid, text="Thaw", sort_key="412-1")
    campaign.gm.run_command("correction.add", entry=event_uid, text="At dawn.")
    campaign.gm.run_command("publishing.choose", kind="session", subject=session_uid, chosen="on")
