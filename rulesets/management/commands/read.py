from rulesets.engine.json_lines import evaluate_roll_line
from rulesets.management.json_lines import JsonLinesCommand


class Command(JsonLinesCommand):
    help = "Read rolls, given as one JSON object a line on standard input."
    evaluate_line = staticmethod(evaluate_roll_line)
