from django.urls import reverse

from campaigns.commands import ANY_SEAT
from campaigns.models import Event
from campaigns.transactions import lock_campaign
from campaigns.visibility import GMS, TABLE, build_audience
from resolution.models import Scene
from tests.commands import NON_GM_SEATS, register_case, register_urls
from tests.support.scenes import build_image_upload


def create_limited_scene(campaign, *seat_clients, state="live"):
    audience = build_audience(GMS, *(seat_client.seat_uid for seat_client in seat_clients))
    with lock_campaign(campaign.uid) as context:
        return context.create_row(
            Scene,
            title="The cellar",
            state=state,
            audience=GMS if state == "prepared" else audience,
            intended_audience=audience,
        ).uid


def create_posts(campaign, post_count):
    """Create `post_count` posts by the GM and return their uids."""
    scene_uid = campaign.scene_uid
    with lock_campaign(campaign.uid, campaign.gm.seat_uid) as context:
        fields = {"kind": "post.narration", "audience": TABLE, "scene": scene_uid}
        fields |= {"campaign_id": context.snapshot.pk, "seat_id": context.seat_id}
        fields |= {"revision": context.revision, "touched": context.revision}
        events = [Event(text=f"Post {number:05}.", **fields) for number in range(post_count)]
        return [event.uid for event in Event.objects.bulk_create(events)]


def create_whisper(campaign):
    fields = {"text": "I have the letter.", "voice": "whisper", "to": [campaign.french.seat_uid]}
    return campaign.english.run_command("post.write", **fields).uid


@register_case("post.write", by=ANY_SEAT)
def arrange_write_narration(campaign):
    return campaign.gm, {
        "text": "The path is *gone*.",
        "voice": "narration",
        "scene": campaign.scene_uid,
    }


@register_case("post.write", by=ANY_SEAT)
def arrange_write_aside(campaign):
    return campaign.spectator, {"text": "off: back in five"}


@register_case("post.write", by=ANY_SEAT, hidden_from=("gm", "spectator"))
def arrange_write_whisper(campaign):
    return campaign.english, {"text": "Psst.", "voice": "whisper", "to": [campaign.french.seat_uid]}


@register_case("post.write", by=ANY_SEAT, hidden_from=("french", "spectator"))
def arrange_write_post_in_limited_scene(campaign):
    return campaign.english, {
        "text": "It is dark.",
        "scene": create_limited_scene(campaign, campaign.english),
    }


@register_case("post.write", by=ANY_SEAT, hidden_from=NON_GM_SEATS)
def arrange_write_post_in_prepared_scene(campaign):
    return campaign.gm, {
        "text": "Soon.",
        "scene": create_limited_scene(campaign, campaign.english, state="prepared"),
    }


@register_case("post.write", by=ANY_SEAT, hidden_from=("gm", "spectator"))
def arrange_write_whisper_command_with_image(campaign):
    image_uid = campaign.english.run_command("page.upload", picture=build_image_upload()).uid
    return campaign.english, {"text": "/w francois Look, @Greta", "images": [image_uid]}


@register_case("post.write", by=ANY_SEAT, hidden_from=("gm", "spectator"))
def arrange_write_reply_to_whisper(campaign):
    return campaign.french, {"text": "Burn it.", "reply_to": create_whisper(campaign)}


@register_case("post.resolve")
def arrange_resolve_attempt(campaign):
    fields = {"text": "I try to open the gate", "character": campaign.ysolde_uid}
    return campaign.gm, {"post": campaign.english.run_command("post.write", **fields).uid}


@register_case("post.edit", by=ANY_SEAT)
def arrange_edit_post(campaign):
    return campaign.gm, {
        "post": campaign.gm.run_command("post.write", text="A horm.").uid,
        "text": "A horn.",
    }


@register_case("post.edit", by=ANY_SEAT, hidden_from=("gm", "spectator"))
def arrange_edit_whisper(campaign):
    return campaign.english, {"post": create_whisper(campaign), "text": "I had the letter."}


@register_case("post.retract", by=ANY_SEAT)
def arrange_retract_post(campaign):
    return campaign.gm, {"post": campaign.gm.run_command("post.write", text="A horn.").uid}


@register_case("post.retract", by=ANY_SEAT, hidden_from=("gm", "spectator"))
def arrange_retract_whisper(campaign):
    return campaign.english, {"post": create_whisper(campaign)}


@register_urls
def list_unread_status_urls(campaign):
    return [campaign.build_url("bookmark"), reverse("waiting")]
