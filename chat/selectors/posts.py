"""Single posts, and their images."""

from campaigns.access import ViewContext, require_found
from campaigns.event_types import EventFlag, list_event_kinds
from campaigns.images import register_image_reference
from campaigns.models import Event
from chat.models import PostImage


def get_post(context: ViewContext, uid: str) -> Event:
    """Return a post that the viewer can read, even if it was retracted."""
    posts = context.query_visible(Event).filter(kind__in=list_event_kinds(EventFlag.POST))
    return require_found(posts.filter(uid=uid).select_related("seat").first())


def get_own_post(context: ViewContext, uid: str) -> Event:
    post = get_post(context, uid)
    is_own = post.seat and post.seat.uid == context.viewer.seat_uid
    return require_found(post if is_own and post.text else None)


@register_image_reference(PostImage, "image__uid")
def _is_image_in_visible_post(context: ViewContext, image_uid: str) -> bool:
    return context.query_visible(PostImage).filter(image__uid=image_uid).exists()
