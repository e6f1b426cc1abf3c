import re

import pytest

from archive.chronicle.selectors.entries import iter_scene_sections
from archive.chronicle.selectors.filters import EntryFilter
from campaigns.commands import CommandRejectedError
from campaigns.log.loaders import SHARED_TAIL_SIZE
from campaigns.models import Event
from tests.chat.test_posts import list_reader_names, write_post
from tests.commands.posts import create_limited_scene, create_posts, create_whisper
from tests.exports.helpers import export_files, read_zip_members
from tests.support.scenes import build_image_upload


def upload_image(seat_client):
    return seat_client.run_command("page.upload", picture=build_image_upload()).uid


def list_image_reader_names(campaign, image_uid):
    url = campaign.build_url("image", image_uid)
    return [each.name for each in campaign.members if each.client.get(url).status_code == 200]


def test_reply_to_whisper_goes_to_same_seats_by_default(campaign):
    write_post(campaign.french, text="XYZZY", reply_to=create_whisper(campaign))

    assert list_reader_names(campaign, "XYZZY") == ["Edith", "François"]


def test_public_reply_shows_whisper_only_to_its_readers(campaign):
    whisper_uid = create_whisper(campaign)
    create_posts(campaign, SHARED_TAIL_SIZE)

    write_post(campaign.french, text="XYZZY", voice="narration", reply_to=whisper_uid)

    assert len(list_reader_names(campaign, "XYZZY")) == 4
    assert list_reader_names(campaign, "the letter") == ["Edith", "François"]
    assert list_reader_names(campaign, whisper_uid) == ["Edith", "François"]


def test_export_omits_reference_to_unreadable_original(campaign):
    whisper_uid = create_whisper(campaign)
    write_post(campaign.french, text="XYZZY", voice="narration", reply_to=whisper_uid)

    for seat_client, is_expected in ((campaign.english, True), (campaign.spectator, False)):
        events = export_files(campaign.uid, seat_client.seat_uid)["tables/events.jsonl"]
        assert b"XYZZY" in events
        assert (b"reply_to" in events) == is_expected


def test_reply_to_unreadable_post_is_rejected(campaign):
    with pytest.raises(CommandRejectedError, match="no longer there"):
        write_post(campaign.gm, text="What?", reply_to=create_whisper(campaign))


def test_reply_follows_edit_and_retraction_of_original(campaign):
    original_uid = write_post(campaign.gm, text="A horm.").uid
    write_post(campaign.english, text="Where?", reply_to=original_uid)
    assert len(list_reader_names(campaign, "<q>A horm.</q>")) == 4

    campaign.gm.run_command("post.edit", post=original_uid, text="A *horn*.")
    assert len(list_reader_names(campaign, "<q>A horn.</q>")) == 4

    campaign.gm.run_command("post.retract", post=original_uid)
    assert list_reader_names(campaign, "A horn.") == []


@pytest.mark.parametrize(
    ("is_transcript", "expected_excerpts"),
    [(False, [("", "A horn.")]), (True, [("Greta", "A horn."), ("Greta", "brb")])],
)
def test_story_quotes_only_story_posts_without_seats(campaign, is_transcript, expected_excerpts):
    for text in ("A horn.", "off: brb"):
        write_post(campaign.english, text="Oh.", reply_to=write_post(campaign.gm, text=text).uid)

    context, entry_filter = campaign.gm.build_context(), EntryFilter(is_transcript)
    sections = iter_scene_sections(context, Event.objects.all(), entry_filter)

    originals = [entry.original for section in sections for entry in section.entries]
    assert [(each.author, each.text) for each in originals if each] == expected_excerpts


def test_whispered_image_is_served_to_recipients_until_retracted(campaign):
    image_uid = upload_image(campaign.english)

    post = write_post(campaign.english, text="/w François", images=[image_uid])
    assert list_image_reader_names(campaign, image_uid) == ["Edith", "François"]

    campaign.english.run_command("post.retract", post=post.uid)
    assert list_image_reader_names(campaign, image_uid) == ["Edith"]


def test_post_does_not_grant_image_that_its_author_cannot_view(campaign):
    image_uid = upload_image(campaign.gm)

    write_post(campaign.english, text=f"![](image:{image_uid})", images=[image_uid])

    assert list_image_reader_names(campaign, image_uid) == ["Greta"]


@pytest.mark.parametrize("url_name", ["download_book", "download_markdown"])
def test_download_has_reply_mention_and_image(campaign, url_name):
    original_uid = write_post(campaign.gm, text="A horn.").uid
    fields = {"reply_to": original_uid, "images": [upload_image(campaign.english)]}
    write_post(campaign.english, text="/try warn @Sam", **fields)

    content = b"".join(campaign.french.client.get(campaign.build_url(url_name)))

    if url_name == "download_markdown":
        content = b"".join(read_zip_members(content).values())
    assert re.search(rb"I try to warn (<span class=.mention.>)?@Sam", content)
    assert re.search(rb"<q>A horn|> A horn", content)
    assert re.search(rb"data:image/webp|\(\.\./images/", content)


def test_search_finds_mention_without_its_brackets(campaign):
    write_post(campaign.english, text="/try warn @Sam")

    assert "@Sam" in campaign.french.get_html(campaign.build_url("search", q="warn"))


def test_narration_attaches_to_resolution_only_with_verdict(campaign):
    fields = {"text": "We cross.", "voice": "narration", "resolution": campaign.resolution.uid}
    assert write_post(campaign.english, **fields).resolution == ""

    campaign.resolution.throw_and_reveal(2, 4, 1)

    assert write_post(campaign.english, **fields).resolution == campaign.resolution.uid
    assert write_post(campaign.english, **fields | {"text": "/gm Hm."}).resolution == ""


def test_attached_narration_stays_within_limited_scene(campaign):
    resolution_uid = campaign.resolution.throw_and_reveal(2, 4, 1).uid
    scene_uid = create_limited_scene(campaign, campaign.english)

    write_post(campaign.english, text="XYZZY", scene=scene_uid, resolution=resolution_uid)

    assert list_reader_names(campaign, "XYZZY") == ["Greta", "Edith"]
