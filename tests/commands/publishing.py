from archive.models import PublicLink, PublishedItem
from campaigns.models import PlaySession
from campaigns.transactions import lock_campaign
from journal.models import Page
from sheets.models import Character
from tests.commands import register_case, register_live_pages, register_urls
from tests.commands.chronicle import list_uids

MODELS_BY_KIND = {"session": PlaySession, "sheet": Character, "page": Page}


@register_live_pages
def list_publishing_pages(campaign):
    return [("publishing", {})]


@register_urls
def list_public_urls(campaign):
    """Publish every item, secret or not, which `publishing.choose` would reject."""
    with lock_campaign(campaign.uid) as context:
        link, _created = PublicLink.objects.get_or_create(campaign_id=context.snapshot.pk)
        urls = [f"/read/{link.token}/"]
        for kind, model in MODELS_BY_KIND.items():
            for uid in list_uids(model, campaign):
                PublishedItem.objects.get_or_create(campaign=link.campaign, kind=kind, subject=uid)
                urls.append(f"/read/{link.token}/{kind}/{uid}/")
    return urls


@register_case("publishing.choose")
def arrange_publish_sheet(campaign):
    return campaign.gm, {"kind": "sheet", "subject": campaign.ysolde_uid, "chosen": "on"}


@register_case("publishing.choose_all")
def arrange_publish_all_sheets(campaign):
    assert campaign.ysolde_uid
    return campaign.gm, {"kind": "sheet", "chosen": "on"}


@register_case("publishing.open")
def arrange_create_public_link(campaign):
    return campaign.gm, {}


@register_case("publishing.close")
def arrange_revoke_public_link(campaign):
    campaign.gm.run_command("publishing.open")
    return campaign.gm, {}
