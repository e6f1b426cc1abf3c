from django.db import models
from django.utils import timezone

from campaigns.labels import PER_ROW, TABLE, AudienceField, Label
from campaigns.models import CampaignScopedModel, Image, PlaySession, Seat
from campaigns.models.campaign import UID_LENGTH, build_uid_constraint
from journal.limits import (
    MAX_FOLDER_LENGTH,
    MAX_SORT_KEY_LENGTH,
    MAX_TITLE_LENGTH,
    MAX_WORLD_DATE_LENGTH,
)


class Page(CampaignScopedModel):
    """A journal page's current state. Its latest `PageVersion` has the same title and text."""

    label = Label(audience=PER_ROW, gm_fields=("gm_text", "former_paths"))

    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    # Without `%%comments%%`. Both fields take their values from `journal.page_text`.
    text = models.TextField(blank=True)
    gm_text = models.TextField(blank=True, default="")
    # Normalized by `journal.metadata`, and not versioned. A folder or a tag has no row of its own,
    # so it exists for a viewer only through a page that the viewer can view.
    folder = models.CharField(max_length=MAX_FOLDER_LENGTH, blank=True, default="")
    tags = models.JSONField(default=list, blank=True)
    aliases = models.JSONField(default=list, blank=True)
    # A ["folder/Title", audience] pair for each move, so that older links still resolve.
    former_paths = models.JSONField(default=list, blank=True)
    author = models.ForeignKey(Seat, models.RESTRICT, related_name="+")
    # One of: the table, the author and the GMs, or the GMs only.
    audience = AudienceField()
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    # Set on soft deletion. A deleted page is unreadable until it is restored.
    deleted_at = models.DateTimeField(null=True, blank=True)

    class Meta(CampaignScopedModel.Meta):
        db_table = "archive_page"
        constraints = [build_uid_constraint(db_table)]
        # A covering index for page lists, so that they do not read `text`.
        indexes = [
            models.Index(
                fields=["campaign", "deleted_at", "updated_at", "id", "audience", "title", "uid"],
                name="page_listing",
            )
        ]


class PageVersion(CampaignScopedModel):
    """An immutable record of one save of a page, ordered by `pk`."""

    label = Label(audience=PER_ROW, parent="page", gm_fields=("gm_text",))

    page = models.ForeignKey(Page, models.CASCADE, related_name="versions")
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    text = models.TextField(blank=True)
    gm_text = models.TextField(blank=True, default="")
    # Whether only `gm_text` differs from the previous version. If so, `audience` is the GMs.
    is_comment_edit = models.BooleanField(default=False)
    seat = models.ForeignKey(Seat, models.RESTRICT, related_name="+")
    # The page's audience when saved. A reader must be in both this and the page's current audience.
    audience = AudienceField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(CampaignScopedModel.Meta):
        db_table = "archive_pageversion"
        constraints = [build_uid_constraint(db_table)]
        indexes = [models.Index(fields=["campaign", "id"], name="page_version_order")]


class PageImage(CampaignScopedModel):
    """An image that a version references and that its editor was authorized to view."""

    label = Label(audience=PER_ROW, parent="version")

    version = models.ForeignKey(PageVersion, models.CASCADE, related_name="images")
    image = models.ForeignKey(Image, models.RESTRICT, related_name="+")
    # The GMs if only a comment references the image, otherwise the table.
    audience = AudienceField()

    class Meta(CampaignScopedModel.Meta):
        db_table = "archive_pageimage"
        constraints = [build_uid_constraint(db_table)]


class MapPin(CampaignScopedModel):
    """A link from a point of a page's image. A viewer also needs access to `target`."""

    label = Label(audience=TABLE, parent="page")

    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    image = models.ForeignKey(Image, models.CASCADE, related_name="+")
    # The uid of a page, a scene or a character. The pin stores no name of its own.
    target = models.CharField(max_length=UID_LENGTH)
    # From 0 to `MAX_PIN_COORDINATE`, from the image's top left corner.
    x = models.PositiveSmallIntegerField()
    y = models.PositiveSmallIntegerField()


class WorldDate(CampaignScopedModel):
    """The in-world date of either a page or a session."""

    label = Label(audience=TABLE, parent="page")

    page = models.OneToOneField(Page, models.CASCADE, null=True, related_name="+")
    session = models.OneToOneField(PlaySession, models.CASCADE, null=True, related_name="+")
    text = models.CharField(max_length=MAX_WORLD_DATE_LENGTH)
    # See `journal.timeline.sort_keys`.
    sort_key = models.CharField(max_length=MAX_SORT_KEY_LENGTH, blank=True)
