"""The released migration imports this module. The model is in `rulesets.models.table_rules`."""

from rulesets.choices import list_optional_worldviews

every_worldview = list_optional_worldviews
