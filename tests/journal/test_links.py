from bs4 import BeautifulSoup

from tests.commands.journal import build_page_edit_fields, create_page
from tests.commands.sheets import CharacterFixture


def get_link_redirect(campaign, seat_client, name, **query):
    return seat_client.client.get(campaign.build_url("link", to=name, **query)).get("Location")


def list_suggestions(campaign, seat_client, query):
    html = seat_client.get_html(campaign.build_url("link_names", q=query))
    return [option["data-name"] for option in BeautifulSoup(html, "html.parser")("li")]


def list_backlinks(campaign, seat_client, uid):
    html = seat_client.get_html(campaign.build_url("dialog", "backlinks", to=uid))
    return [link.text for link in BeautifulSoup(html, "html.parser").select(".hits a")]


def parse_main_element(html):
    return BeautifulSoup(html, "html.parser").main


def test_link_resolves_ignoring_case_and_accents(campaign):
    page, scene = create_page(campaign.gm, "Éloïse D’Arcy"), campaign.scene_uid

    assert get_link_redirect(campaign, campaign.english, "eloise d'arcy") == campaign.build_url(
        "journal_page", page
    )
    assert get_link_redirect(campaign, campaign.english, "THE HIGH PASS") == campaign.build_url(
        "scene", scene
    )


def test_link_and_backlink_survive_rename(campaign):
    page = create_page(campaign.gm, "The mill")
    campaign.english.run_command("post.write", text="Meet me at [[The mill|her place]].")
    campaign.gm.run_command("page.edit", **build_page_edit_fields(page, title="The ruin"))

    assert get_link_redirect(campaign, campaign.english, "The mill") == campaign.build_url(
        "journal_page", page
    )
    assert list_backlinks(campaign, campaign.french, page) == ["Edith"]


def test_former_name_resolves_only_if_viewer_could_see_it(campaign):
    npc = campaign.gm.run_command("character.create", name="The spy").uid
    scene = campaign.gm.run_command("scene.create", title="The ambush").uid
    for name, title in (("A pedlar", "The road"), ("Tam", "The north road")):
        campaign.gm.run_command("character.edit", character=npc, name=name)
        campaign.gm.run_command("character.show", character=npc)
        campaign.gm.run_command("scene.edit", scene=scene, title=title)
        campaign.gm.run_command("scene.open", scene=scene)

    names = ("The spy", "A pedlar", "The ambush", "The road")
    expected = [None, campaign.build_url("sheet", npc), None, campaign.build_url("scene", scene)]
    assert [get_link_redirect(campaign, campaign.english, name) for name in names] == expected
    assert get_link_redirect(campaign, campaign.gm, "The spy") == campaign.build_url("sheet", npc)


def test_sheet_backlink_is_visible_only_to_entry_audience(campaign):
    mill, wren = create_page(campaign.gm), CharacterFixture(campaign)
    wren.add_truth(campaign.english, "Born poor", 1, note="At [[The old mill]]")

    assert list_backlinks(campaign, campaign.english, mill) == ["Born poor"]
    assert list_backlinks(campaign, campaign.french, mill) == []


def test_reused_name_resolves_to_new_target(campaign):
    old_page = create_page(campaign.gm, "The mill")
    create_page(campaign.gm, "The road", "To [[The mill]].")
    campaign.gm.run_command("page.edit", **build_page_edit_fields(old_page, title="The ruin"))
    new_page = create_page(campaign.gm, "The mill")

    assert get_link_redirect(campaign, campaign.english, "The mill") == campaign.build_url(
        "journal_page", new_page
    )
    assert (
        list_backlinks(campaign, campaign.gm, old_page),
        list_backlinks(campaign, campaign.gm, new_page),
    ) == ([], ["The road"])


def test_ambiguous_link_lists_every_target(campaign):
    urls = [
        campaign.build_url("journal_page", create_page(campaign.gm, "The high pass")),
        campaign.build_url("scene", campaign.scene_uid),
    ]

    main_element = parse_main_element(
        campaign.english.get_html(campaign.build_url("link", to="The high pass"))
    )
    assert [link["href"] for link in main_element("a")] == urls


def test_link_to_secret_page_is_identical_to_broken_link(campaign):
    url = campaign.build_url("link", to="The miller")
    missing_target_page = parse_main_element(campaign.english.get_html(url))
    secret = create_page(campaign.gm, "The miller", readers="gm")

    assert parse_main_element(campaign.english.get_html(url)) == missing_target_page
    assert 'value="The miller"' in campaign.english.get_html(missing_target_page.a["href"])
    assert get_link_redirect(campaign, campaign.gm, "The miller") == campaign.build_url(
        "journal_page", secret
    )
    assert (
        get_link_redirect(campaign, campaign.gm, "The miller", **{"as": campaign.english.seat_uid})
        is None
    )


def test_link_redirect_preserves_impersonation(campaign):
    page, impersonation_params = create_page(campaign.gm), {"as": campaign.english.seat_uid}

    url = get_link_redirect(campaign, campaign.gm, "The old mill", **impersonation_params)
    assert url == campaign.build_url("journal_page", page, **impersonation_params)


def test_secret_page_is_absent_from_search_suggestions_and_backlinks(campaign):
    mill = create_page(campaign.english, "The old mill")
    urls = [
        campaign.build_url("search", q="mill"),
        campaign.build_url("link_names", q="mill"),
        campaign.build_url("dialog", "backlinks", to=mill),
    ]

    def fetch_responses(seat_client):
        return [seat_client.client.get(url, headers={"HX-Request": "true"}).text for url in urls]

    before = fetch_responses(campaign.english)
    create_page(campaign.gm, "The miller", "He drowned under [[The old mill]].", "gm")

    assert all(
        "er" in html.partition("mill")[2] and "secret" in html
        for html in fetch_responses(campaign.gm)
    )
    assert fetch_responses(campaign.english) == before


def test_removing_link_removes_backlink(campaign):
    mill, road = (
        create_page(campaign.gm),
        create_page(campaign.gm, "The road", "To [[the old mill]]."),
    )
    assert list_backlinks(campaign, campaign.english, mill) == ["The road"]

    campaign.gm.run_command("page.edit", **build_page_edit_fields(road, text="To the old mill."))
    assert list_backlinks(campaign, campaign.english, mill) == []


def test_suggestions_rank_prefix_matches_first(campaign):
    for title in ("The mill", "Camille", "Millstone", "Mill"):
        create_page(campaign.gm, title)

    assert list_suggestions(campaign, campaign.english, "MÍLL") == ["Mill", "Millstone", "The mill"]


def test_truth_backlink_is_visible_only_to_truth_audience(campaign):
    mill = create_page(campaign.gm)
    campaign.add_truth(campaign.ysolde_uid, "Born at [[The old mill]]")
    campaign.add_truth(campaign.ysolde_uid, "Burnt [[The old mill|it]] down", secrecy=2)

    assert list_backlinks(campaign, campaign.english, mill) == ["Born at The old mill"]
    assert list_backlinks(campaign, campaign.gm, mill) == ["Born at The old mill", "Burnt it down"]
