from django.db import models
from django.utils import timezone

from campaigns.labels import PER_ROW, TABLE, AudienceField, Label
from campaigns.models import CampaignScopedModel, PlaySession, Seat
from campaigns.models.campaign import UID_LENGTH
from resolution.choices import ResolutionState, ResultForm, Zoom
from resolution.models.scenes import Scene


class Resolution(CampaignScopedModel):
    """A question resolved by dice. Side 0 is `left_outcome` and side 1 is `right_outcome`."""

    label = Label(audience=PER_ROW, parent="scene", source_kind="resolution")

    scene = models.ForeignKey(
        Scene, models.RESTRICT, null=True, blank=True, related_name="resolutions"
    )
    session = models.ForeignKey(
        PlaySession, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    state = models.CharField(max_length=10, choices=ResolutionState, default=ResolutionState.OPEN)
    # GMS while prepared; TABLE while open, so that it follows its scene; afterwards, the
    # audience that the scene had when it was settled or dropped.
    audience = AudienceField()
    # Uid of the resolution that this one follows on from, if any.
    previous = models.CharField(max_length=UID_LENGTH, blank=True)

    intentions = models.TextField(blank=True)
    stakes = models.TextField(blank=True)
    focus = models.CharField(max_length=300, blank=True)
    zoom = models.CharField(max_length=10, choices=Zoom, blank=True)
    left_outcome = models.CharField(max_length=200, blank=True)
    right_outcome = models.CharField(max_length=200, blank=True)
    frame_factors = models.TextField(blank=True)
    chaos_risk = models.BooleanField(default=False)
    illumination_possible = models.BooleanField(default=False)

    # Incremented by each escalation.
    round = models.PositiveSmallIntegerField(default=1)
    # Uids of the seats that have finished betting in this round.
    ready = models.JSONField(default=list, blank=True)

    left_form = models.CharField(max_length=10, choices=ResultForm, blank=True)
    right_form = models.CharField(max_length=10, choices=ResultForm, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    settled_at = models.DateTimeField(null=True, blank=True)

    class Meta(CampaignScopedModel.Meta):
        indexes = [
            models.Index(fields=["campaign", "state"], name="resolution_state"),
            models.Index(fields=["campaign", "previous"], name="resolution_previous"),
        ]


class Contribution(CampaignScopedModel):
    """The dice of one character or obstacle on one side, rolled and read independently."""

    label = Label(audience=TABLE, parent="resolution")

    resolution = models.ForeignKey(Resolution, models.CASCADE, related_name="contributions")
    side = models.PositiveSmallIntegerField()
    obstacle = models.BooleanField(default=False)
    character = models.CharField(max_length=UID_LENGTH, blank=True)
    name = models.CharField(max_length=120, blank=True)
    quotes = models.JSONField(default=list, blank=True)
    intention = models.CharField(max_length=500, blank=True)
    # Fields of `engine.Reading` that override the values from the sheet or the scene.
    override = models.JSONField(default=dict, blank=True)
    unnamed_dice = models.PositiveSmallIntegerField(default=0)
    fate_dice = models.PositiveSmallIntegerField(default=0)
    # How its Successes are determined: see `engine.DiceSource`.
    source = models.CharField(max_length=10, default="server")

    class Meta(CampaignScopedModel.Meta):
        indexes = [models.Index(fields=["campaign", "id"], name="contribution_order")]


class Bet(CampaignScopedModel):
    label = Label(audience=TABLE, parent="resolution")

    resolution = models.ForeignKey(Resolution, models.CASCADE, related_name="bets")
    contribution = models.ForeignKey(Contribution, models.RESTRICT, related_name="bets")
    seat = models.ForeignKey(Seat, models.RESTRICT, related_name="+")
    # Copied from the truth, so that later edits of the truth do not change the Bet.
    wording = models.CharField(max_length=500, blank=True)
    quotes = models.JSONField(default=list, blank=True)
    # Uid of the betting character; selects the target contribution when the Bet changes sides.
    character = models.CharField(max_length=UID_LENGTH, blank=True)
    # Uids of the source truth and of the sheet that contains it, if any.
    truth = models.CharField(max_length=UID_LENGTH + 6, blank=True)
    sheet = models.CharField(max_length=UID_LENGTH, blank=True)
    round = models.PositiveSmallIntegerField(default=1)
    determination = models.BooleanField(default=False)
    set_aside = models.BooleanField(default=False)
    embodied = models.BooleanField(default=False)
    mattered = models.BooleanField(default=False)

    class Meta(CampaignScopedModel.Meta):
        indexes = [
            models.Index(fields=["campaign", "sheet", "truth"], name="bet_truth"),
            models.Index(fields=["campaign", "id"], name="bet_order"),
        ]
