import pytest

from campaigns.models import Campaign, Event, Seat
from campaigns.query_cache import select_parsed_rows, select_rows
from campaigns.transactions import lock_campaign


def query_public_events(campaign_id, kind):
    events = Event.objects.filter(campaign=campaign_id, kind=kind, audience="@table").order_by("pk")
    return events.values_list("seat__name", "created_at", "edited_at", "params", "text")[:2]


def test_select_rows_matches_orm_for_each_argument(campaign):
    for seat_client in (campaign.gm, campaign.outsider, campaign.gm, campaign.gm):
        seat_client.run_command("post.write", text=f"100% {seat_client.name}'s")

    for campaign_id in Campaign.objects.values_list("pk", flat=True):
        assert (
            select_rows(query_public_events, campaign_id, "post.narration")
            == list(query_public_events(campaign_id, "post.narration"))
            != []
        )
        assert select_rows(query_public_events, campaign_id, "' OR 1=1 --") == []


def test_select_rows_supports_select_related(campaign, django_assert_num_queries):
    posts = {campaign.gm.run_command("post.write", text=text).uid: text for text in "ab"}

    for uid, text in posts.items():
        with django_assert_num_queries(1):
            [post] = select_rows(
                lambda uid: Event.objects.filter(uid=uid).select_related("seat"), uid
            )
            assert (post.text, post.seat.name) == (text, "Greta")


def test_select_rows_rejects_closure(campaign):
    with pytest.raises(TypeError, match="Pass campaign"):
        select_rows(lambda: Campaign.objects.filter(uid=campaign.uid))


@pytest.mark.parametrize(
    "build_queryset",
    [
        lambda pk: Event.objects.filter(campaign=pk).order_by("pk"),
        lambda pk: Event.objects.filter(campaign=pk).order_by("pk").values("params", "created_at"),
        lambda pk: (
            Seat.objects.filter(campaign=pk).order_by("pk").values_list("is_away", flat=True)
        ),
        lambda pk: Seat.objects.filter(campaign=pk).order_by("pk").values_list("uid", named=True),
        lambda pk: Seat.objects.filter(campaign=pk).order_by("name").values_list("role").distinct(),
    ],
)
def test_select_rows_matches_orm_for_each_kind_of_result(campaign, build_queryset):
    campaign.gm.run_command("post.write", text="A horn.")
    campaign_id = Campaign.objects.get().pk

    rows = select_rows(build_queryset, campaign_id)

    assert rows
    assert repr(rows) == repr(list(build_queryset(campaign_id)))


def list_parsed_seats(campaign_id):
    return select_parsed_rows(
        lambda pk: Seat.objects.filter(campaign=pk).order_by("pk").values_list("uid", "name"),
        list,
        campaign_id,
    )


def test_select_parsed_rows_parses_only_changed_rows(campaign):
    campaign_id = Campaign.objects.get().pk
    _gm, player, *_others = list_parsed_seats(campaign_id)
    with lock_campaign(campaign.uid) as context:
        context.update_row(Seat, campaign.gm.seat_uid, name="Gudrun")

    rows = list_parsed_seats(campaign_id)

    assert rows[0] == [campaign.gm.seat_uid, "Gudrun"]
    assert rows[1] is player
