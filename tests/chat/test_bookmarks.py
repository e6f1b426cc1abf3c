from campaigns.models import Campaign
from chat.selectors.bookmarks import MAX_UNREAD_COUNT, count_unread_posts
from tests.commands.posts import create_posts, create_whisper


def post_bookmark(campaign, seat_client, entry, **query):
    return seat_client.client.post(campaign.build_url("bookmark", **query), {"entry": entry})


def test_bookmark_only_advances_and_keeps_revision(campaign):
    first, second, _ = create_posts(campaign, 3)
    revision = Campaign.objects.get(uid=campaign.uid).revision

    post_bookmark(campaign, campaign.english, second)
    post_bookmark(campaign, campaign.english, first)

    assert campaign.english.client.get(campaign.build_url("bookmark")).json() == {"entry": second}
    assert [
        count_unread_posts(seat_client.build_context()) for seat_client in campaign.members
    ] == [0, 1, 3, 3]
    assert Campaign.objects.get(uid=campaign.uid).revision == revision


def test_invisible_post_is_not_counted_or_bookmarkable(campaign):
    whisper_uid = create_whisper(campaign)

    assert [
        count_unread_posts(seat_client.build_context()) for seat_client in campaign.members
    ] == [0, 0, 1, 0]
    assert post_bookmark(campaign, campaign.gm, whisper_uid).status_code == 404


def test_bookmark_rejects_impersonating_gm(campaign):
    [post] = create_posts(campaign, 1)

    assert (
        post_bookmark(campaign, campaign.gm, post, **{"as": campaign.english.seat_uid}).status_code
        == 404
    )


def test_unread_count_is_capped(campaign):
    create_posts(campaign, MAX_UNREAD_COUNT + 20)

    assert count_unread_posts(campaign.english.build_context()) == MAX_UNREAD_COUNT
