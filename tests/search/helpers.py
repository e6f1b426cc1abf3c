from bs4 import BeautifulSoup

from search.models import IndexEntry


def get_results(campaign, seat_client, query_text, **filters):
    url = campaign.build_url("search", q=query_text, **filters)
    response = seat_client.client.get(url, headers={"HX-Request": "true"})
    assert response.status_code == 200
    return BeautifulSoup(response.text, "html.parser")


def search_lines(campaign, seat_client, query_text, **filters):
    """Return the highlighted line of each hit."""
    hits = get_results(campaign, seat_client, query_text, **filters).select(".hits li")
    return [hit.mark.parent.text.strip() for hit in hits]


def create_post(seat_client, text, **fields):
    return seat_client.run_command("post.write", text=text, **fields).uid


def get_index_entries():
    return set(IndexEntry.objects.values_list("id", "campaign", "terms"))
