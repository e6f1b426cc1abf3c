from operator import attrgetter

import pytest
from django.apps import apps
from django.db.models import F, Value
from django.db.models.functions import Concat
from django.forms.models import model_to_dict
from django.utils import timezone

from campaigns.choices import Role
from campaigns.labels import AudienceField
from campaigns.models import CampaignScopedModel, Event, Seat
from campaigns.row_writing import build_row
from campaigns.transactions import lock_campaign

MODELS = [model for model in apps.get_models() if issubclass(model, CampaignScopedModel)]
NO_STATE = {"_state": None}


def test_create_row_stores_values_and_defaults(campaign):
    fields = {"kind": "bet.added", "params": {"é": [None, 1.5]}, "revision": 7, "touched": 7}
    with lock_campaign(campaign.uid) as context:
        event = context.create_row(Event, audience="@table", **fields)

    stored_fields = model_to_dict(Event.objects.get(pk=event.pk))
    assert stored_fields == model_to_dict(event)
    assert stored_fields.items() > {**fields, "quotes": [], "edited_at": None}.items()


@pytest.mark.parametrize("model", MODELS, ids=attrgetter("__name__"))
def test_build_row_matches_constructor(model):
    fields = model._meta.concrete_fields
    required_values = {each.name: "@table" for each in fields if isinstance(each, AudienceField)}
    generated_fields = [
        each for each in fields if callable(each.default) and each.name not in required_values
    ]
    values = required_values | {each.attname: each.get_default() for each in generated_fields}

    assert vars(build_row(model, required_values)).keys() == vars(model(**values)).keys()
    assert vars(build_row(model, values)) | NO_STATE == vars(model(**values)) | NO_STATE


def test_build_row_requires_audience():
    with pytest.raises(TypeError, match="requires the argument 'audience'"):
        build_row(Event, {"kind": "bet.added"})


def test_create_row_rejects_unknown_field(campaign):
    with pytest.raises(TypeError, match="nickname"), lock_campaign(campaign.uid) as context:
        context.create_row(Seat, nickname="Gudrun")


@pytest.mark.parametrize("name", ["Greta II", Concat(F("name"), Value(" II"))])
def test_update_row_writes_only_its_row(campaign, name):
    now = timezone.now()
    with lock_campaign(campaign.uid) as context:
        context.update_row(Seat, campaign.gm.seat_uid, name=name, role=Role.PLAYER, removed_at=now)

    updated_seats = Seat.objects.filter(removed_at=now)
    assert list(updated_seats.values_list("name", "role")) == [("Greta II", "player")]
