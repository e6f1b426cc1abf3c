from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from campaigns.labels import TABLE, Label
from campaigns.models import CampaignScopedModel
from campaigns.models.campaign import build_uid_constraint
from rulesets import engine
from rulesets.limits import MAX_PRISM_NAME_LENGTH

_DEFINITION_ADAPTER = TypeAdapter(engine.OwnPrism)


class CustomPrism(CampaignScopedModel):
    """A campaign's custom Prism. Sheets and contributions reference it as `own:<uid>`."""

    label = Label(audience=TABLE)

    name = models.CharField(max_length=MAX_PRISM_NAME_LENGTH)
    # The fields of the Prism definition other than `name`.
    parts = models.JSONField()
    # Soft delete, so that the removal can be undone.
    removed = models.BooleanField(default=False)

    class Meta(CampaignScopedModel.Meta):
        db_table = "resolution_ownprism"
        constraints = [build_uid_constraint(db_table)]

    def parse_definition(self) -> engine.OwnPrism:
        return _DEFINITION_ADAPTER.validate_python({**self.parts, "name": self.name})

    def clean(self) -> None:
        try:
            self.parse_definition()
        except (TypeError, ValueError, engine.RulesError) as error:
            raise ValidationError(_("These are not the parts of a Prism.")) from error
