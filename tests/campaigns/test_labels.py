"""The Python and SQL forms of every model's label are equal."""

import pytest
from django.apps import apps
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaigns.access import ViewContext
from campaigns.cache import get_latest_snapshot
from campaigns.labels import PER_ROW
from campaigns.models import CampaignScopedModel, Event
from campaigns.transactions import lock_campaign
from campaigns.visibility import GMS, NOBODY, PUBLIC, TABLE, Viewer, build_audience
from campaigns.visibility.policy import can_view_row, compute_audience, iter_audiences
from campaigns.visibility.sources import build_source_ref, get_source_audiences
from resolution.models import Handout, SceneTruth
from sheets.quotes import build_entry_source_ref
from tests.commands.seats import arrange_answer_seat_request
from tests.exports.full_campaign import populate_campaign
from tests.support.scenes import add_handout, add_scene_truth

MODELS = [model for model in apps.get_models() if issubclass(model, CampaignScopedModel)]
PER_ROW_MODELS = [model for model in MODELS if model.label.audience is PER_ROW]
GM, ANN, BOB = "g" * 10, "a" * 10, "b" * 10
VIEWERS = [
    Viewer(GM, "gm"),
    Viewer(ANN, "player"),
    Viewer(BOB, "spectator"),
    Viewer(ANN, "player", impersonator_seat_uid=GM),
    PUBLIC,
]
SCENE_AUDIENCES = [TABLE, GMS, build_audience(GMS, ANN), build_audience(GMS, BOB, GM)]
# Only an Event can exclude the GMs.
EVENT_AUDIENCES = [*SCENE_AUDIENCES, NOBODY, build_audience(ANN, BOB), build_audience(ANN, GM)]


def test_sql_form_of_every_label_matches_python_form(campaign):
    populate_campaign(campaign)
    add_scene_truth(campaign, "", "Winter")
    arrange_answer_seat_request(campaign)

    @settings(max_examples=12, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.randoms())
    def check_random_audiences(random):
        with lock_campaign(campaign.uid) as context:
            for model in PER_ROW_MODELS:
                rows = list(context.get_queryset(model))
                for row in rows:
                    row.audience = random.choice(
                        EVENT_AUDIENCES if model is Event else SCENE_AUDIENCES
                    )
                model.objects.bulk_update(rows, ["audience"])
        for model in MODELS:
            queryset = context.get_queryset(model)
            rows = list(queryset)
            assert rows, f"populate_campaign creates no {model.__name__}"
            assert dict(iter_audiences(queryset, "pk")) == {
                row.pk: compute_audience(row) for row in rows
            }
            for viewer in VIEWERS:
                visible_rows = ViewContext(context.snapshot, viewer).query_visible(model)
                assert set(visible_rows) == {
                    row for row in rows if can_view_row(viewer, row, snapshot=context.snapshot)
                }

    check_random_audiences()


def test_model_without_label_raises_type_error():
    with pytest.raises(TypeError, match="Unlabelled must declare who can view it"):

        class Unlabelled(CampaignScopedModel):
            pass


@pytest.mark.parametrize("model", PER_ROW_MODELS)
def test_row_without_audience_raises_type_error(model):
    with pytest.raises(TypeError, match="requires the argument 'audience'"):
        model()


def test_deleted_sources_keep_their_last_audience(campaign):
    gm, character_uid = campaign.gm, campaign.ysolde_uid
    public_truth = add_scene_truth(campaign, campaign.scene_uid)
    hidden_truth = add_scene_truth(campaign, campaign.scene_uid, "Rain", hidden="on")
    handout = add_handout(campaign, campaign.scene_uid)
    public_entry = campaign.add_truth(character_uid, "Brave")
    secret_entry = campaign.add_truth(character_uid, "In debt", secrecy=1)
    expected = {
        build_source_ref(SceneTruth, public_truth): TABLE,
        build_source_ref(SceneTruth, hidden_truth): GMS,
        build_source_ref(Handout, handout): GMS,
        build_entry_source_ref(character_uid, public_entry): TABLE,
        build_entry_source_ref(character_uid, secret_entry): build_audience(
            GMS, campaign.english.seat_uid
        ),
    }
    assert get_source_audiences(get_latest_snapshot(campaign.uid), frozenset(expected)) == expected

    for truth in (public_truth, hidden_truth):
        gm.run_command("scene_truth.remove", truth=truth)
    for entry in (public_entry, secret_entry):
        gm.run_command("truth.remove", character=character_uid, entry=entry)
    gm.run_command("handout.remove", handout=handout)

    assert get_source_audiences(get_latest_snapshot(campaign.uid), frozenset(expected)) == expected
