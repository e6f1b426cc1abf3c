from tests.commands import register_live_pages


@register_live_pages
def list_base_pages(campaign):
    return [("still", {}), ("settings", {}), ("table", {})]
