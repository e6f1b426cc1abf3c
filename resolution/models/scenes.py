from django.db import models
from django.utils import timezone

from campaigns.labels import PER_ROW, AudienceField, Label
from campaigns.models import CampaignScopedModel, Image, PlaySession
from campaigns.models.campaign import UID_LENGTH
from resolution.choices import Moon, SceneState

ARCHIVED_CONDITION = models.Q(archived=True)
NOTE_FIELDS = ("notes", "forces", "pressures", "if_nobody_acts", "promises")


class Scene(CampaignScopedModel):
    label = Label(
        audience=PER_ROW,
        gm_fields=("session", "position", "archived", "for_next_session", *NOTE_FIELDS),
        source_kind="scene",
    )

    title = models.CharField(max_length=120)
    # List of `[title, audience]`, so that old links and searches still find the scene.
    former_titles = models.JSONField(default=list, blank=True)
    description = models.TextField(blank=True)
    image = models.ForeignKey(Image, models.RESTRICT, null=True, blank=True, related_name="+")
    state = models.CharField(max_length=10, choices=SceneState, default=SceneState.PREPARED)
    # GMS while it is prepared, and `intended_audience` otherwise.
    audience = AudienceField()
    # TABLE, or some seats and the GMs.
    intended_audience = AudienceField()
    session = models.ForeignKey(
        PlaySession, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    moon = models.CharField(max_length=10, choices=Moon, blank=True)
    # The default Prism of obstacles in this scene (a place of power).
    place_prism = models.CharField(max_length=20, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    opened_at = models.DateTimeField(null=True, blank=True)

    position = models.PositiveIntegerField(default=0)
    archived = models.BooleanField(default=False)
    # Assigned to a session that has not started yet.
    for_next_session = models.BooleanField(default=False)
    notes = models.TextField(blank=True)
    forces = models.TextField(blank=True)
    pressures = models.TextField(blank=True)
    if_nobody_acts = models.TextField(blank=True)
    promises = models.TextField(blank=True)

    class Meta(CampaignScopedModel.Meta):
        indexes = [
            models.Index(fields=["campaign", "state", "opened_at"], name="scene_state"),
            models.Index(fields=["campaign", "state", "position"], name="scene_position"),
            models.Index(
                fields=["campaign", "id"], name="scene_archive", condition=ARCHIVED_CONDITION
            ),
        ]


class ActiveRowManager[M: models.Model](models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().filter(removed=False)


class SceneTruth(CampaignScopedModel):
    """A truth of a scene or, if `scene` is null, of the campaign's world."""

    label = Label(audience=PER_ROW, parent="scene", source_kind="scene_truth")

    scene = models.ForeignKey(Scene, models.CASCADE, null=True, blank=True, related_name="truths")
    wording = models.CharField(max_length=500)
    # Same format as `Scene.former_titles`.
    former_wordings = models.JSONField(default=list, blank=True)
    # A Frame Factor rules out a possibility and adds no die.
    frame_factor = models.BooleanField(default=False)
    audience = AudienceField()
    # Uid of the resolution that created it, if any.
    resolution = models.CharField(max_length=UID_LENGTH, blank=True)
    # Soft delete for Undo: the default manager excludes it from pages, search and exports.
    removed = models.BooleanField(default=False)

    objects = ActiveRowManager["SceneTruth"]()
    with_removed = models.Manager["SceneTruth"]()

    class Meta(CampaignScopedModel.Meta):
        indexes = [models.Index(fields=["campaign", "scene"], name="truth_home")]


class CastMember(CampaignScopedModel):
    """Associates a character with a scene."""

    label = Label(audience=PER_ROW, parent="scene", gm_fields=("showed_sheet",), source_kind="cast")

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="cast")
    character = models.CharField(max_length=UID_LENGTH)
    audience = AudienceField()
    # True if revealing this member also revealed the sheet, which hiding then reverts.
    showed_sheet = models.BooleanField(default=False)
    # Soft delete, as for `SceneTruth`.
    removed = models.BooleanField(default=False)

    objects = ActiveRowManager["CastMember"]()
    with_removed = models.Manager["CastMember"]()


class Handout(CampaignScopedModel):
    label = Label(audience=PER_ROW, parent="scene", source_kind="handout")

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="handouts")
    title = models.CharField(max_length=120)
    text = models.TextField(blank=True)
    image = models.ForeignKey(Image, models.RESTRICT, null=True, blank=True, related_name="+")
    audience = AudienceField()
