from archive.models import Correction
from campaigns.models import Event, PlaySession
from resolution.models import Resolution
from sheets.models import Character
from tests.commands import NON_GM_SEATS, register_case, register_urls


def list_uids(model, campaign):
    return model.objects.filter(campaign__uid=campaign.uid).values_list("uid", flat=True)


def create_correction(campaign, entry_uid, text="The ferryman is called Hob."):
    campaign.gm.run_command("correction.add", entry=entry_uid, text=text)
    return Correction.objects.filter(event__uid=entry_uid).latest("pk").uid


@register_urls
def list_chronicle_urls(campaign):
    yield from (campaign.build_url(name) for name in ("download_book", "download_markdown"))
    for character_uid in list_uids(Character, campaign):
        yield campaign.build_url("chronicle", character=character_uid)
        for session_uid in ("outside", *list_uids(PlaySession, campaign)):
            yield campaign.build_url(
                "chronicle_session", session_uid, character=character_uid, read="transcript"
            )
    yield from (
        campaign.build_url("chronicle_resolution", uid) for uid in list_uids(Resolution, campaign)
    )
    post_uids = list_uids(Event, campaign).filter(kind__startswith="post.")
    yield from (campaign.build_url("chronicle_entry", uid) for uid in post_uids)


@register_case("correction.add")
def arrange_correct_post(campaign):
    return campaign.gm, {
        "entry": campaign.english.run_command("post.write", text="Hub rows.").uid,
        "text": "Hob.",
    }


@register_case("correction.add", hidden_from=("french", "spectator"))
def arrange_correct_whisper(campaign):
    whisper = campaign.gm.run_command(
        "post.write", text="Hub lies.", voice="whisper", to=[campaign.english.seat_uid]
    )
    return campaign.gm, {"entry": whisper.uid, "text": "Hob."}


@register_case("correction.remove", hidden_from=NON_GM_SEATS)
def arrange_remove_correction_in_prepared_scene(campaign):
    scene_uid = campaign.gm.run_command("scene.create", title="The ambush").uid
    post_uid = campaign.gm.run_command("post.write", text="Hub waits.", scene=scene_uid).uid
    return campaign.gm, {"correction": create_correction(campaign, post_uid)}


@register_case("campaign.finish")
def arrange_finish_campaign(campaign):
    assert campaign.resolution
    return campaign.gm, {}


@register_case("campaign.reopen")
def arrange_reopen_campaign(campaign):
    campaign.gm.run_command("campaign.finish")
    return campaign.gm, {}
