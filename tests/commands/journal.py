from archive.models import Correction
from campaigns.commands import PLAYERS
from campaigns.models import Event, Image, PlaySession
from journal.models import Page, PageVersion
from resolution.models import Bet, Handout, Resolution, Scene, SceneTruth
from sheets.document.sheet import load_sheet
from sheets.models import Character, SheetVersion
from tests.commands import NON_GM_SEATS, register_case, register_live_pages, register_urls
from tests.commands.sheets import build_image_upload

OTHER_PLAYER_AND_SPECTATOR = ("french", "spectator")
# Most texts written by hidden commands contain one of these words.
COMMON_WORDS = {"the", "a", "is", "he", "she", "it"}


def create_page(seat_client, title="The old mill", text="It turns *by night*.", readers="table"):
    return seat_client.run_command("page.create", title=title, text=text, readers=readers).uid


def get_latest_version_uid(page_uid):
    return PageVersion.objects.filter(page__uid=page_uid).latest("pk").uid


def build_page_edit_fields(page_uid, **changes):
    row = Page.objects.get(uid=page_uid)
    return {
        "page": page_uid,
        "base": get_latest_version_uid(page_uid),
        "title": row.title,
        "text": row.text,
    } | changes


def create_secret_page(campaign, seat_client=None, readers="gm"):
    """Create a secret page and a public page that link to each other."""
    create_page(campaign.english, text="Ask [[The miller]] about [[The drowned miller]].")
    return create_page(
        seat_client or campaign.gm, "The miller", "He hides in [[The old mill]].", readers
    )


def query_campaign_rows(model, campaign):
    return model.objects.filter(campaign__uid=campaign.uid)


def list_uids(model, campaign):
    return query_campaign_rows(model, campaign).values_list("uid", flat=True)


def accumulate_urls(provider):
    """Keep returning URLs from earlier calls, even if a command has removed the text they came
    from.
    """

    def list_accumulated_urls(campaign):
        accumulated_urls = vars(campaign).setdefault(provider.__name__, {})
        accumulated_urls |= dict.fromkeys(provider(campaign))
        return list(accumulated_urls)

    return list_accumulated_urls


@register_live_pages
def list_journal_pages(campaign):
    pages = [("journal-page", {"page": uid}) for uid in list_uids(Page, campaign)]
    listings = [{}, {"shelf": "deleted"}, {"folder": "Places"}]
    return [*(("journal", params) for params in listings), *pages]


@register_urls
def list_journal_urls(campaign):
    for page_uid in list_uids(Page, campaign):
        yield from (
            campaign.build_url(f"journal_{view}", page_uid) for view in ("page", "edit", "history")
        )
    yield from (campaign.build_url("image", image_uid) for image_uid in list_uids(Image, campaign))


@register_urls
@accumulate_urls
def list_link_urls(campaign):
    yield campaign.build_url("link_names")
    for model, column in ((Page, "title"), (Scene, "title"), (Character, "name")):
        for uid, name in query_campaign_rows(model, campaign).values_list("uid", column):
            yield campaign.build_url("link", to=name)
            yield campaign.build_url("link_names", q=name)
            yield campaign.build_url("dialog", "backlinks", to=uid)


@register_urls
@accumulate_urls
def list_search_urls(campaign):
    """Search for the longest word of every stored text, secret or not, and for `COMMON_WORDS`."""
    text_columns = {
        Page: ("title", "text"),
        Event: ("text",),
        Scene: ("title", "description", "notes"),
        Handout: ("title", "text"),
        SceneTruth: ("wording",),
        Resolution: ("focus",),
        Bet: ("wording",),
        PlaySession: ("title", "recap", "backstage"),
        Correction: ("text",),
    }
    texts = [
        text
        for model, columns in text_columns.items()
        for row in query_campaign_rows(model, campaign).values_list(*columns)
        for text in row
    ]
    for version in query_campaign_rows(SheetVersion, campaign):
        texts += [entry.wording for entry in load_sheet(version.document).entries]
    words = {max(text.split(), key=len) for text in texts if text}
    return [campaign.build_url("search", q=word) for word in sorted(words | COMMON_WORDS)]


@register_case("page.create", by=PLAYERS)
def arrange_create_public_page(campaign):
    return campaign.english, {"title": "The ford", "text": "See [[The mill]].", "readers": "table"}


@register_case("page.create", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_create_secret_page_linking_to_public_page(campaign):
    create_page(campaign.english, text="Ask [[The miller]].")
    return campaign.gm, {"title": "The miller", "text": "In [[The old mill]].", "readers": "gm"}


@register_case("page.create", by=PLAYERS, hidden_from=OTHER_PLAYER_AND_SPECTATOR)
def arrange_create_private_page_with_duplicate_title(campaign):
    create_page(campaign.gm)
    return campaign.english, {"title": "The old mill", "text": "It turns.", "readers": "author"}


@register_case("page.edit", by=PLAYERS)
def arrange_edit_page(campaign):
    return campaign.french, build_page_edit_fields(
        create_page(campaign.english), title="The mill", text="It burnt."
    )


@register_case("page.edit", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_rename_secret_page(campaign):
    return campaign.gm, build_page_edit_fields(
        create_secret_page(campaign), title="The drowned miller", text="He is gone."
    )


@register_case("page.revert", by=PLAYERS)
def arrange_revert_page(campaign):
    first_version_uid = get_latest_version_uid(page_uid := create_page(campaign.english))
    campaign.gm.run_command("page.edit", **build_page_edit_fields(page_uid, text="It burnt."))
    return campaign.english, {"page": page_uid, "version": first_version_uid}


@register_case("page.share", by=PLAYERS)
def arrange_share_secret_page(campaign):
    return campaign.gm, {"page": create_secret_page(campaign), "readers": "table"}


@register_case("page.share", by=PLAYERS)
def arrange_hide_page(campaign):
    return campaign.gm, {"page": create_page(campaign.english), "readers": "gm"}


@register_case("page.share", by=PLAYERS, hidden_from=OTHER_PLAYER_AND_SPECTATOR)
def arrange_hide_page_from_author(campaign):
    return campaign.gm, {
        "page": create_secret_page(campaign, campaign.english, "author"),
        "readers": "gm",
    }


@register_case("page.delete", by=PLAYERS)
def arrange_delete_page(campaign):
    return campaign.english, {"page": create_page(campaign.english)}


@register_case("page.delete", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_delete_secret_page(campaign):
    return campaign.gm, {"page": create_secret_page(campaign)}


@register_case("page.bring_back", by=PLAYERS)
def arrange_restore_page(campaign):
    campaign.english.run_command("page.delete", page=(page_uid := create_page(campaign.english)))
    return campaign.gm, {"page": page_uid}


@register_case("page.upload", by=PLAYERS, hidden_from=("english", "gm"))
def arrange_upload_image(campaign):
    return campaign.french, {"picture": build_image_upload()}


def describe_page(seat_client, page_uid, **fields):
    seat_client.run_command("page.describe", page=page_uid, **fields)
    return page_uid


def create_filed_pages(campaign, readers="table"):
    """Create two pages in the folder "Places/North", after a public one outside it."""
    create_page(campaign.english)
    return [
        describe_page(
            campaign.gm,
            create_page(campaign.gm, title, readers=readers),
            folder="Places/North",
            tags="river",
        )
        for title in ("The ford", "The weir")
    ]


@register_case("page.edit", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_add_comment_to_public_page(campaign):
    page_uid = create_page(campaign.english)
    create_page(campaign.english, "The ford")
    text = "It turns *by night*. %%Ghosts from [[The ford]].%%"
    return campaign.gm, build_page_edit_fields(page_uid, text=text)


@register_case("page.describe", by=PLAYERS)
def arrange_describe_page(campaign):
    fields = {"folder": "Places", "tags": "river", "aliases": "Her home"}
    return campaign.english, {"page": create_page(campaign.gm), **fields}


@register_case("page.describe", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_describe_secret_page(campaign):
    fields = {"folder": "Plots", "tags": "dead", "aliases": "The drowned miller"}
    return campaign.gm, {"page": create_secret_page(campaign), **fields}


@register_case("pages.move", by=PLAYERS)
def arrange_move_pages(campaign):
    return campaign.english, {"pages": create_filed_pages(campaign), "folder": "Rivers"}


@register_case("pages.tag", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_tag_secret_pages(campaign):
    return campaign.gm, {"pages": create_filed_pages(campaign, "gm"), "tags": "ambush"}


@register_case("pages.share", by=PLAYERS)
def arrange_share_folder(campaign):
    create_filed_pages(campaign, "gm")
    return campaign.gm, {"all_matching": "on", "in_folder": "Places", "readers": "table"}


@register_case("pages.undo", by=PLAYERS)
def arrange_undo_share(campaign):
    page_uids = create_filed_pages(campaign, "gm")
    result = campaign.gm.run_command("pages.share", pages=page_uids, readers="table")
    return campaign.gm, dict(result.undo[1])


@register_case("folder.rename", by=PLAYERS, hidden_from=NON_GM_SEATS)
def arrange_rename_secret_folder(campaign):
    create_filed_pages(campaign, "gm")
    return campaign.gm, {"previous_folder": "Places", "folder": "Traps"}
