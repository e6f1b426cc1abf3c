from rulesets.engine.json_lines import evaluate_odds_line
from rulesets.management.json_lines import JsonLinesCommand


class Command(JsonLinesCommand):
    help = "Give the odds of rolls, given as one JSON object a line on standard input."
    evaluate_line = staticmethod(evaluate_odds_line)
