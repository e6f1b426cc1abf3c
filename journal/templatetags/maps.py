from collections.abc import Sequence

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString

from campaigns.markdown import extract_image_uids
from campaigns.text_jobs import run_text_job
from journal.maps.rendering import insert_maps
from journal.maps.selectors import Pin

register = template.Library()


@register.simple_tag
def render_maps(
    html: SafeString,
    text: str,
    campaign_uid: str,
    page_uid: str,
    pins: Sequence[Pin],
    can_edit: bool,
) -> SafeString:
    """Draw `pins` on `html`, the rendering of a page's `text`, and link each map to its page."""
    image_uids = (
        run_text_job(extract_image_uids, text) if can_edit else [pin.image_uid for pin in pins]
    )
    return insert_maps(
        html,
        pins,
        {reverse("image", args=[campaign_uid, uid]): uid for uid in image_uids},
        get_target_url=lambda target: target.url,
        get_map_url=lambda uid: reverse("journal_map", args=[campaign_uid, page_uid, uid]),
        can_edit=can_edit,
    )
