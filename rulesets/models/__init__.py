from rulesets.models.prisms import CustomPrism
from rulesets.models.random_tables import RandomTable
from rulesets.models.table_rules import TableRules

__all__ = ["CustomPrism", "RandomTable", "TableRules"]
