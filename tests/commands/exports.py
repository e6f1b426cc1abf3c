from tests.commands import register_case, register_urls


@register_urls
def list_export_urls(campaign):
    return [campaign.build_url("export"), campaign.build_url("download_archive")]


@register_case("campaign.delete")
def arrange_delete_campaign(campaign):
    return campaign.gm, {}
