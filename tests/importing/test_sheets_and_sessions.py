"""Notes that become sheets or past sessions, chat logs, and the site's own vault."""

import re

import pytest

from campaigns.commands import CommandRejectedError
from campaigns.models import Event, PlaySession, Seat
from exports.choices import ItemKind
from exports.importing.sharing import set_run_audience
from journal.models import Page
from sheets.document.markdown.serializer import serialize_sheet
from sheets.models import Character
from sheets.selectors.characters import get_sheet
from tests.exports.full_campaign import populate_campaign
from tests.exports.helpers import export_files, import_files
from tests.importing.helpers import (
    HERO_NOTE,
    build_png,
    get_page,
    import_notes,
    import_path,
    list_findings,
)
from tests.support.campaign import CampaignFixture
from tests.support.discord_logs import START, WREN, build_log, build_message


def share_import(campaign, run, kind, is_shared=True):
    set_run_audience(campaign.uid, campaign.gm.seat_uid, run.uid, kind, is_shared)


def get_sheet_by_name(campaign, name):
    uid = Character.objects.get(campaign__uid=campaign.uid, name=name).uid
    return get_sheet(campaign.gm.build_context(), uid)


def test_only_notes_with_truths_in_character_directory_become_sheets(campaign):
    run = import_notes(
        campaign,
        {
            "Héros/index.md": "- [[Wren]]\n- [[Tam]]\n- [[Oda]]",
            "Héros/Wren.md": HERO_NOTE.replace("wren.png", "face.png"),
            "Héros/Tam.md": "## Gear\n- Rope\n- Lamp\n- Knife",
            "Héros/Tam.jpg": build_png("blue"),
            "Héros/Oda.md": "She keeps the mill, and has done so for thirty years.",
            "Mill.md": "- Wheel\n- Sluice\n- Loft",
            "Empty.md": "",
            "face.png": build_png(),
            "fire.png": build_png("red"),
        },
        kinds={"Empty.md": "sheet"},
    )

    wren, tam = get_sheet_by_name(campaign, "Wren"), get_sheet_by_name(campaign, "Tam")
    assert [entry.wording.partition(":")[0] for entry in wren.entries] == [
        "![Fire](image",
        "Reads the tides",
        "Owes [[Mill]] a season's flour",
        "Never lies twice",
    ]
    assert len({wren.portrait, tam.portrait} - {""}) == 2
    assert set(Page.objects.values_list("title", flat=True)) == {"Héros", "Oda", "Mill", "Empty"}
    assert [finding[:2] for finding in list_findings(run)] == [("not_a_sheet", "Empty.md")]


def test_shared_sheet_shows_player_only_images_and_text_that_are_not_secret(campaign):
    note = HERO_NOTE + "%%Is a spy%%\n\n## Hidden {gm}\n\n![](mark.png)\n- Scar ![](scar.png)"
    colours = {"wren": "teal", "fire": "red", "mark": "blue", "scar": "white"}
    images = {f"{name}.png": build_png(colour) for name, colour in colours.items()}
    run = import_notes(campaign, {"heroes/Wren.md": note, **images})
    sheet_url = campaign.build_url("sheet", Character.objects.get().uid)
    sheet = get_sheet_by_name(campaign, "Wren")
    uids = [sheet.portrait, *re.findall(r"image:(\w+)", serialize_sheet(sheet))]

    def list_statuses(seat_client):
        return [
            seat_client.client.get(campaign.build_url("image", uid)).status_code for uid in uids
        ]

    assert list_statuses(campaign.english) == [404] * 4
    share_import(campaign, run, ItemKind.SHEET)

    assert list_statuses(campaign.english) == [200, 200, 404, 404]
    assert list_statuses(campaign.gm) == [200] * 4
    assert "Is a spy" in campaign.gm.get_html(sheet_url)
    assert "Is a spy" not in campaign.english.get_html(sheet_url)


def test_note_becomes_past_session_that_is_gm_only_until_shared(campaign):
    note = "---\ntitle: The ford\ndate: 2019-05-04\n---\nWe crossed. %%Followed%%\n\n![](a.png)"
    files = {"01.md": note, "Hub.md": "[One](01)", "a.png": build_png()}
    campaign.gm.run_command("post.write", text="Played before")
    run = import_notes(campaign, files, kinds={"01.md": "session"})
    session = PlaySession.objects.get()
    url = campaign.build_url("chronicle_session", session.uid)
    link_url = campaign.build_url("link", to="The ford")
    other_urls = [campaign.build_url("chronicle"), campaign.build_url("search", q="crossed")]
    image_url = campaign.build_url("image", re.search(r"image:(\w+)", session.events.get().text)[1])

    def list_visible(seat_client):
        html = "".join(map(seat_client.get_html, [*other_urls, campaign.build_url("table")]))
        statuses = [seat_client.client.get(each).status_code for each in (url, link_url, image_url)]
        return ["The ford" in html, "We " in html, statuses == [200, 302, 200]]

    assert (str(session.started_at.date()), session.backstage) == ("2019-05-04", "Followed")
    assert get_page(campaign, "Hub").text == "[[The ford|One]]"
    assert (list_visible(campaign.gm), list_visible(campaign.english)) == ([True] * 3, [False] * 3)
    assert campaign.english.client.get(url).status_code == 404
    outside_url = campaign.build_url("chronicle_session", "outside", read="transcript")
    assert "Played before" in campaign.english.get_html(outside_url)

    share_import(campaign, run, ItemKind.SESSION)
    assert list_visible(campaign.english) == [True] * 3
    assert "Followed" not in campaign.english.get_html(url)

    share_import(campaign, run, ItemKind.SESSION, is_shared=False)
    assert list_visible(campaign.english) == [False] * 3


def test_recap_of_gm_only_session_is_not_quoted_by_next_session(campaign):
    import_notes(campaign, {"01.md": "We crossed."}, kinds={"01.md": "session"})
    uid = PlaySession.objects.get().uid
    campaign.gm.run_command("session.edit", session=uid, recap="First secret")
    campaign.gm.run_command("session.start")
    campaign.gm.run_command("session.edit", session=uid, recap="Second secret")

    assert Event.objects.get(kind="session.started").text == ""
    assert "Second secret" in campaign.gm.get_html(campaign.build_url("chronicle"))


def test_long_note_becomes_several_posts_without_loss(campaign):
    text = "\n\n".join(f"Paragraph {number} " + "word " * 200 + "end." for number in range(45))
    import_notes(campaign, {"01.md": text}, kinds={"01.md": "session"})

    posts = list(PlaySession.objects.get().events.order_by("pk").values_list("text", flat=True))
    assert (len(posts), "\n\n".join(posts)) == (3, text)


def test_discord_log_becomes_sessions_with_unclaimed_seats_and_grows_on_reimport(campaign):
    attachment = {"id": "9", "url": "media/map.png", "fileName": "map.png", "fileSizeBytes": 9}
    messages = [
        build_message(1, "The river rises", attachments=[attachment]),
        build_message(2, "I wade in", author=WREN, type="Reply", reference={"messageId": "1"}),
    ]
    image = {"media/map.png": build_png()}
    import_notes(campaign, {"log.json": build_log(*messages), **image})
    messages += [build_message(3, "Too deep", hours=1), build_message(4, "Dawn", hours=200)]

    import_notes(campaign, {"log.json": build_log(*messages), **image})

    posts = list(Event.objects.filter(kind="post.narration").order_by("pk"))
    assert [(post.session.number, post.seat.name) for post in posts] == [
        (1, "Éloi"),
        (1, "Wren (she/her)"),
        (1, "Éloi"),
        (2, "Éloi"),
    ]
    assert (posts[0].created_at, posts[1].params) == (START, {"reply_to": posts[0].uid})
    assert "(image:" in posts[0].text
    assert Seat.objects.filter(holders=None).count() == 2
    files = export_files(campaign.uid)
    assert export_files(import_files(files)) == files


def test_past_sessions_are_rejected_while_session_is_under_way(campaign):
    campaign.gm.run_command("session.start")

    with pytest.raises(CommandRejectedError, match="End the session"):
        import_notes(campaign, {"log.json": build_log(build_message(1))})

    assert not Seat.objects.filter(holders=None).exists()


@pytest.mark.parametrize("language", ["en", "fr"])
def test_site_vault_imports_back(campaign, tmp_path, language):
    populate_campaign(campaign)
    text = "## Loft\n\nAsk [[Ysolde]] at [[The mill]], or see [[#Loft]]."
    campaign.gm.run_command(
        "page.create", title="Who? Me/you", text=text, readers="gm", folder="A/B"
    )
    campaign.gm.set_language(language)
    path = tmp_path / "vault.zip"
    path.write_bytes(campaign.gm.client.get(campaign.build_url("download_markdown")).getvalue())
    copy = CampaignFixture()

    run = import_path(copy, path)

    page = get_page(copy, "Who? Me/you")
    assert (page.folder, page.text) == ("A/B", text)
    assert "(image:" in get_page(copy, "The mill").text
    original, imported = (get_sheet_by_name(each, "Ysolde") for each in (campaign, copy))
    assert serialize_sheet(imported) == serialize_sheet(original).replace(
        original.portrait, imported.portrait
    )
    assert Character.objects.filter(campaign__uid=copy.uid).count() == 4
    # One character has a Prism of the first campaign's own.
    assert [finding[0] for finding in list_findings(run)] == ["worldview", "missing_file"]
