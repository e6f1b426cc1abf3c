"""Records the images that a post shows, which grants them to its readers."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from campaigns import images, markdown
from campaigns.models import Event
from campaigns.transactions import CommandContext
from chat.models import PostImage


def append_images(text: str, image_uids: Sequence[str]) -> str:
    """Embed the images in Markdown, so that every output of a post's text has them."""
    # A file's name is omitted, because it could disclose more than the image.
    references = " ".join(f"![{_('Image')}](image:{uid})" for uid in image_uids)
    return f"{text}\n\n{references}".strip()


def update_post_images(context: CommandContext, post: Event, old_text: str, text: str) -> None:
    old_uids = set(markdown.extract_image_uids(old_text))
    uids = set(markdown.extract_image_uids(text))
    if removed_uids := old_uids - uids:
        context.get_queryset(PostImage).filter(event=post, image__uid__in=removed_uids).delete()
    if added_uids := uids - old_uids:
        for image_id in images.list_visible_image_ids(context, added_uids):
            context.create_row(PostImage, event=post, image_id=image_id)
