"""The URL of every API read of a generated campaign, with a player's token."""

from django.urls import reverse

from api.actions import create_token
from bench.generator.campaign_factory import GeneratedCampaign
from bench.generator.text import TextGenerator
from bench.page_requests import PLAYER_SEAT_INDEX, PageRequest
from campaigns.transactions import lock_campaign
from campaigns.visibility import TABLE
from journal.models import Page
from sheets.models import Character


def create_player_token(campaign: GeneratedCampaign) -> str:
    seat_uid = campaign.credentials[PLAYER_SEAT_INDEX].seat_uid
    with lock_campaign(campaign.uid, seat_uid) as context:
        return create_token(context, "Benchmark", is_read_only=False)


def build_api_requests(campaign: GeneratedCampaign, seed: int) -> dict[str, PageRequest]:
    token = create_player_token(campaign)
    character_uid, page_uid = (
        model._default_manager.filter(campaign__uid=campaign.uid, audience=TABLE).earliest("pk").uid
        for model in (Character, Page)
    )
    arguments_by_name = {
        "api_get_character": [character_uid],
        "api_get_scene": [campaign.scene_uid],
        "api_get_resolution": [campaign.resolution_uid],
        "api_get_page": [page_uid],
    }
    collections = ("characters", "scenes", "resolutions", "events", "pages")
    queries_by_name = {
        "api_get_campaign": {},
        **{f"api_list_{name}": {"order": "newest"} for name in collections},
        "api_search_campaign": {"q": TextGenerator(seed).words[0]},
    }
    requests = {}
    for name in (*queries_by_name, *arguments_by_name):
        arguments = [campaign.uid, *arguments_by_name.get(name, ())]
        url = reverse(name, args=arguments, query=queries_by_name.get(name))
        requests[name] = PageRequest(url, PLAYER_SEAT_INDEX, {"Authorization": f"Bearer {token}"})
    return requests
