from tests.commands import register_case, register_live_pages


@register_live_pages
def list_streaming_pages(campaign):
    return [("streaming", {})]


@register_case("overlay.open")
def arrange_create_overlay_link(campaign):
    return campaign.gm, {}


@register_case("overlay.close")
def arrange_revoke_overlay_link(campaign):
    campaign.gm.run_command("overlay.open")
    return campaign.gm, {}
