import json

import pytest
from django.apps import apps
from django.db import connection
from django.http import QueryDict
from django.test.utils import CaptureQueriesContext
from django.utils.http import urlencode

from campaigns.commands import CommandRejectedError
from campaigns.models import Event
from chat.actions.posts import build_typing_event
from realtime import subscriptions
from tests.commands.posts import create_limited_scene, create_whisper
from tests.invariants.simulated_pages import SimulatedPage
from tooling.harness.dom_patching import parse_html


def write_post(seat_client, **fields):
    return Event.objects.get(uid=seat_client.run_command("post.write", **fields).uid)


def list_reader_names(campaign, text):
    return [
        seat_client.name
        for seat_client in campaign.members
        if text in seat_client.get_html(campaign.build_url("table"))
    ]


@pytest.mark.parametrize("typed_text", ["off: brb", "Off:brb", "OFF\u00a0: brb", "  off:\nbrb"])
def test_off_prefix_creates_aside(campaign, typed_text):
    post = write_post(campaign.english, text=typed_text, voice="narration")

    assert (post.kind, post.text) == ("post.aside", "brb")


def test_off_prefix_does_not_change_whisper_audience(campaign):
    campaign.english.run_command(
        "post.write", text="off: hush", voice="whisper", to=[campaign.gm.seat_uid]
    )

    assert list_reader_names(campaign, "hush") == ["Greta", "Edith"]


def test_whisper_is_hidden_from_unselected_gm_even_when_impersonating(campaign):
    create_whisper(campaign)

    assert list_reader_names(campaign, "the letter") == ["Edith", "François"]
    assert "the letter" not in campaign.gm.get_html(
        campaign.build_url("table", **{"as": campaign.french.seat_uid})
    )


def test_whisper_to_excluded_seat_omits_limited_scene(campaign):
    limited_scene_uid = create_limited_scene(campaign, campaign.english)
    fields = {"text": "Help!", "voice": "whisper", "scene": limited_scene_uid}

    assert write_post(campaign.english, to=[campaign.french.seat_uid], **fields).scene == ""
    assert (
        write_post(campaign.english, to=[campaign.gm.seat_uid], **fields).scene == limited_scene_uid
    )


def test_post_is_limited_to_scene_audience(campaign):
    limited_scene_uid = create_limited_scene(campaign, campaign.english)
    campaign.english.run_command("post.write", text="It is damp.")

    assert list_reader_names(campaign, "It is damp.") == ["Greta", "Edith"]
    with pytest.raises(CommandRejectedError, match="plus là"):
        campaign.french.run_command("post.write", text="Hello?", scene=limited_scene_uid)


def test_composer_warns_gm_in_prepared_scene(campaign):
    prepared_scene_uid = create_limited_scene(campaign, campaign.english, state="prepared")

    assert "only GMs will read this" in campaign.gm.get_html(
        campaign.build_url("table", scene=prepared_scene_uid)
    )


@pytest.mark.parametrize(
    ("client_name", "fields", "expected_message"),
    [
        ("spectator", {"text": "Behold."}, "asides and whispers only"),
        ("english", {"text": "Psst.", "voice": "whisper"}, "Choose who hears"),
        ("english", {"text": "Psst.", "voice": "whisper", "to": "nobody"}, "no longer there"),
        ("english", {"text": "Hi.", "voice": "character"}, "character that you play"),
        ("english", {"text": "off: "}, "Write your aside"),
        ("english", {"text": " \n "}, "Write your message"),
        ("english", {"text": "a" * 20_001}, "at most 20000 characters"),
    ],
)
def test_write_post_rejects_invalid_fields(campaign, client_name, fields, expected_message):
    with pytest.raises(CommandRejectedError, match=expected_message):
        getattr(campaign, client_name).run_command("post.write", **fields)


def test_character_post_requires_player_or_gm_and_shows_author(campaign):
    wren = campaign.gm.run_command(
        "character.create", name="Wren", players=[campaign.english.seat_uid]
    ).uid

    with pytest.raises(CommandRejectedError, match="personnage que vous jouez"):
        campaign.french.run_command("post.write", text="Hello.", character=wren)
    for author in (campaign.english, campaign.gm):
        assert write_post(author, text="Hello.", character=wren).character == wren

    headers = parse_html(campaign.spectator.get_html(campaign.build_url("table"))).select(
        ".post-character header"
    )
    assert [(header.b.text, header.span.text) for header in headers] == [
        ("Wren", "Edith"),
        ("Wren", "Greta"),
    ]


def test_hidden_character_post_stores_only_speaker_name(campaign):
    ferryman = campaign.gm.run_command("character.create", name="The ferryman").uid
    assert "ferryman" in campaign.gm.get_html(campaign.build_url("table"))
    assert "ferryman" not in campaign.english.get_html(campaign.build_url("table"))

    post = write_post(campaign.gm, text="Two coins.", character=ferryman)

    assert (post.character, post.params) == ("", {"speaker": "The ferryman"})


def test_post_length_counts_crlf_as_one_character(campaign):
    assert len(write_post(campaign.gm, text="a\r\n" * 9_999 + "ab").text) == 20_000


def test_post_rate_limit_is_per_seat(campaign, settings):
    settings.RATE_SCALE, settings.RATE_LIMITS = 1, settings.RATE_LIMITS | {"post": "1 per minute"}
    campaign.english.run_command("post.write", text="One.")

    with pytest.raises(CommandRejectedError, match="Wait a few seconds"):
        campaign.english.run_command("post.write", text="Two.")
    assert write_post(campaign.french, text="Un.")


def test_post_escapes_html_and_template_syntax(campaign):
    campaign.gm.run_command(
        "post.write", text="*Rain* <script>x</script> {{ id }} <!--slot entries-->"
    )

    prose = parse_html(campaign.english.get_html(campaign.build_url("table"))).select_one(
        ".entry .prose"
    )

    assert prose.em.text == "Rain"
    assert prose.text.strip() == "Rain <script>x</script> {{ id }} <!--slot entries-->"


def test_edit_post_requires_author_and_marks_post_edited(campaign):
    post = campaign.english.run_command("post.write", text="A horm.").uid

    with pytest.raises(CommandRejectedError, match="no longer there"):
        campaign.gm.run_command("post.edit", post=post, text="Mine now.")
    campaign.english.run_command("post.edit", post=post, text="A horn.")

    entry = parse_html(campaign.gm.get_html(campaign.build_url("table"))).find(id=f"e-{post}")
    assert (entry.select_one(".edited").text, entry.p.text) == ("edited", "A horn.")
    assert not entry.select("[data-dialog]")


def test_retract_post_erases_text_permanently(campaign):
    post = campaign.english.run_command("post.write", text="Regrettable.").uid
    assert "Regrettable" in campaign.gm.get_html(campaign.build_url("search", q="regrettable"))

    campaign.english.run_command("post.retract", post=post)

    for model in apps.get_models():
        assert "regrettable" not in str(list(model.objects.values())).lower(), model
    assert "This post was retracted." in campaign.gm.get_html(campaign.build_url("table"))
    with pytest.raises(CommandRejectedError, match="no longer there"):
        campaign.english.run_command("post.edit", post=post, text="Regrettable.")


def test_edit_post_reindexes_only_that_post(campaign):
    def count_search_matches(word):
        return len(
            parse_html(campaign.gm.get_html(campaign.build_url("search", q=word))).select(
                "main mark"
            )
        )

    post = campaign.english.run_command("post.write", text="A distant horn.").uid
    campaign.french.run_command("post.write", text="A hunting horn.")
    assert count_search_matches("horn") == 2

    campaign.english.run_command("post.edit", post=post, text="A distant bell.")

    assert [count_search_matches(word) for word in ("horn", "distant", "bell")] == [1, 1, 1]


def test_typing_indicator_is_sent_only_to_post_audience(campaign):
    def list_recipient_names(**fields):
        audience, _ = build_typing_event(
            campaign.english.build_context(), QueryDict(urlencode(fields, doseq=True))
        )
        return [
            seat_client.name
            for seat_client in campaign.members
            if seat_client.build_context().viewer.can_view(audience)
        ]

    assert len(list_recipient_names(voice="aside")) == 4
    assert list_recipient_names(voice="whisper") == ["Edith"]
    assert list_recipient_names(voice="whisper", to=[campaign.french.seat_uid]) == [
        "Edith",
        "François",
    ]
    assert list_recipient_names(
        voice="aside", scene=create_limited_scene(campaign, campaign.english)
    ) == ["Greta", "Edith"]
    assert build_typing_event(campaign.english.build_context(), QueryDict("scene=nowhere")) is None


def test_log_shows_dividers_only_for_visible_scenes(campaign):
    limited_scene_uid = create_limited_scene(campaign, campaign.english)
    for scene in (campaign.scene_uid, limited_scene_uid, limited_scene_uid, campaign.scene_uid):
        campaign.gm.run_command("post.write", text="Meanwhile.", scene=scene)

    def list_divider_titles(seat_client):
        page = parse_html(seat_client.get_html(campaign.build_url("table")))
        return [divider.text for divider in page.select("[id^=scene-at-]")]

    assert list_divider_titles(campaign.english) == ["The cellar", "The high pass"]
    assert list_divider_titles(campaign.french) == []
    campaign.gm.run_command("scene.hide", scene=limited_scene_uid)
    assert "The cellar" not in list_divider_titles(campaign.english)


def test_post_adds_no_queries_per_subscription_and_sends_small_frame(campaign):
    def post_and_count_queries(seat_clients):
        pages = [SimulatedPage(seat_client, "table", {}) for seat_client in seat_clients]
        for _ in range(2):
            with CaptureQueriesContext(connection) as queries:
                campaign.gm.run_command("post.write", text="A horn.", scene=campaign.scene_uid)
                subscriptions.refresh_subscriptions(
                    campaign.uid, [page.subscription for page in pages]
                )
        return len(queries), pages

    single_page_query_count, _ = post_and_count_queries([campaign.gm])
    all_pages_query_count, pages = post_and_count_queries(campaign.members)

    assert all_pages_query_count == single_page_query_count
    assert all(0 < len(json.dumps(page.frames[-1])) < 1000 for page in pages)
