from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.models import User
from campaigns.models import Campaign
from tests.support.users import SeatClient


def test_home_shows_landing_page_without_campaigns_to_anonymous_user(campaign):
    page = campaign.anonymous_client.post("/", {"name": "Mine"}).text
    assert "Glorantha Perspectives" in page
    assert "The Salt Road" not in page
    assert Campaign.objects.count() == 1


def test_home_post_creates_campaign_with_gm_seat(db):
    seat_client = SeatClient("Noor")
    response = seat_client.client.post("/", {"name": "Tides"})
    seat = seat_client.user.seats.get()
    assert (seat.campaign.name, seat.name, seat.role) == ("Tides", "Noor", "gm")
    assert response.url == reverse("table", args=[seat.campaign.uid])


def test_home_post_redirects_guest_to_sign_up(db, client):
    client.force_login(User.objects.create_guest("Ana"))
    assert client.post("/", {"name": "Tides"}).url == reverse("sign_up")


def test_home_lists_own_campaigns_with_constant_query_count(campaign):
    def fetch_home():
        with CaptureQueriesContext(connection) as queries:
            return campaign.english.get_html("/"), len(queries)

    assert campaign.outsider.campaign_uid
    fetch_home()
    page, query_count = fetch_home()
    assert "With Greta, François, Sam" in page
    assert "Elsewhere" not in page
    for name in "ABC":
        campaign.english.create_campaign(name)
    fetch_home()
    assert fetch_home()[1] == query_count
