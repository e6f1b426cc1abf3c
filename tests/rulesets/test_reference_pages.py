import time

import pytest
from bs4 import BeautifulSoup

from rulesets import dice, engine, odds_pool
from rulesets.presentation import display_names
from rulesets.reference import charts
from rulesets.reference.glossary import TERMS_BY_ANCHOR
from rulesets.views import reference

pytestmark = pytest.mark.django_db

EVEN_ODDS_URL = "/odds/?l1-dice=2&l1-prism=standard&r1-dice=2&r1-prism=standard"


@pytest.fixture(autouse=True)
def _long_odds_timeout(monkeypatch):
    monkeypatch.setattr(reference, "ODDS_TIMEOUT_SECONDS", 120)


def fetch_page(client, url, **headers):
    return BeautifulSoup(client.get(url, headers=headers).text, "html.parser")


def select_texts(page, selector):
    return [element.text for element in page.select(selector)]


def test_odds_page_shows_probabilities_and_means_to_anonymous_user(client):
    document = fetch_page(client, EVEN_ODDS_URL)
    assert select_texts(document, ".chances dd") == ["6.2%", "25.0%", "37.5%", "25.0%", "6.2%"]
    assert select_texts(document, ".side-1 title")[1] == "1 Success: 50.0%"
    assert select_texts(document, ".means tbody tr:nth-child(3) td")[-1] == "6.76"


def test_odds_page_shows_margin_for_simulation(client):
    url = EVEN_ODDS_URL.replace("l1-prism=standard", "l1-prism=mysticism")
    deadline = time.monotonic() + 60
    while (document := fetch_page(client, url)).select_one("#answer [hx-get]"):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    assert "within ± 1.0 points" in document.select_one(".chances .help").text


def test_odds_partial_replaces_url_with_canonical_query(client):
    response = client.get(
        EVEN_ODDS_URL + "&l1-moon=&r-embodied=on", headers={"HX-Target": "answer"}
    )
    assert response["HX-Replace-Url"] == EVEN_ODDS_URL + "&r-embodied=on"
    assert "<form" not in response.text


def test_odds_page_adds_and_removes_contributions(client):
    document = fetch_page(client, EVEN_ODDS_URL + "&l2-dice=7&l2-prism=logic&remove=l1&add=r")
    fields = [(field["name"], field["value"]) for field in document.select("[type=number]")]
    assert fields == [("l1-dice", "7"), ("r1-dice", "2"), ("r2-dice", "2")]


@pytest.mark.parametrize(
    ("query", "expected_message"),
    [
        ("l1-dice=41&l1-prism=logic", "less than or equal to 40"),
        ("l1-dice=1&l1-prism=tarot", "tarot"),
        ("l1-dice=0&l1-prism=logic", "no die"),
        ("&".join(f"l{index}-dice=1&l{index}-prism=logic" for index in range(13)), "at most 12"),
    ],
)
def test_odds_page_shows_error_for_invalid_query(client, query, expected_message):
    assert expected_message in fetch_page(client, f"/odds/?{query}").select_one(".error").text


def test_odds_page_polls_while_odds_are_pending(client, monkeypatch):
    monkeypatch.setattr(reference, "request_odds", lambda *args, **kwargs: None)
    assert (
        fetch_page(client, EVEN_ODDS_URL).select_one("#answer [hx-get]")["hx-get"] == EVEN_ODDS_URL
    )


def test_odds_page_is_rate_limited(client, settings):
    settings.RATE_LIMITS, settings.RATE_SCALE = {"odds": "1 per hour"}, 1
    assert [client.get(EVEN_ODDS_URL).status_code for _ in range(2)] == [200, 429]


def test_odds_cache_ignores_contribution_names():
    first, second = (engine.Balance((engine.Contribution(key, 3, name=key),), ()) for key in "ab")
    assert odds_pool.request_odds(first, timeout_seconds=120) == engine.compute_odds(first)
    assert odds_pool.request_odds(second) is odds_pool.request_odds(first)


def test_format_percentage_never_rounds_to_zero_or_hundred():
    percentages = [charts.format_percentage(probability) for probability in (0, 1e-5, 0.9999, 1)]
    assert percentages == ["0.0%", "< 0.1%", "> 99.9%", "100.0%"]


def test_rules_page_has_unique_anchor_per_term(client):
    ids = [element["id"] for element in fetch_page(client, "/rules/").select("[id]")]
    linked_terms = [
        *display_names.PRISM_TERMS.values(),
        *display_names.MODE_TERMS.values(),
        display_names.STILL_CENTER,
    ]
    assert {
        term.anchor for term in [*linked_terms, *display_names.INFLUENCE_TERMS.values()]
    } <= set(ids)
    assert len(ids) == len(set(ids))


def test_sample_roll_page_rolls_or_shows_error_for_anonymous_user(client, monkeypatch):
    monkeypatch.setattr(dice, "throw_die", engine.ScriptedDice([5, 5, 2, 3]))
    document = fetch_page(client, "/try/?prism=animism&bets=3&against=1", **{"HX-Request": "true"})
    expected_verdict = "2 against 0. The first outcome dominates."
    assert select_texts(document, ".sample-verdict") == [expected_verdict]
    assert (
        "Bets for you"
        in fetch_page(client, "/try/?prism=logic&bets=0&against=1").select_one(".error").text
    )


def test_rules_page_defines_every_term_that_a_popover_can_show(client, db):
    page = BeautifulSoup(client.get("/rules/").text, "html.parser")

    for anchor, term in TERMS_BY_ANCHOR.items():
        assert str(term.explanation) in page.find(id=anchor).text
