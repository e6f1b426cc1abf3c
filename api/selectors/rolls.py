from api.selectors.resources import Resource, Text, copy_fields
from resolution.data.rolls import VisibleRoll
from rulesets import engine


class Die(Resource):
    id: str
    face: int
    previous_faces: list[int]
    added: bool
    vanished: bool


class RolledContribution(Resource):
    uid: str
    name: Text
    side: engine.Side
    dice_count: int
    revealed: bool
    dice: list[Die]
    """Empty until they are revealed."""
    successes: int | None
    seen: str
    """The version token for `roll.correct`."""


class Prompt(Resource):
    """A decision that the roll awaits."""

    contribution: str
    seen: str
    """The version token for `roll.suggested`, `roll.type`, `roll.play` and `roll.pattern`."""
    details: engine.Prompt


class Verdict(Resource):
    totals: tuple[int, int]
    winner: engine.Side | None
    """Null for Status quo."""
    dominated: bool
    may_escalate: bool
    standalone: bool
    stated: bool
    note: str


class Roll(Resource):
    uid: str
    contributions: list[RolledContribution]
    prompts: list[Prompt]
    verdict: Verdict | None


def build_roll(roll: VisibleRoll) -> Roll:
    contributions = [
        copy_fields(RolledContribution, item, uid=item.key, seen=roll.compute_dice_token(item.key))
        for item in roll.view.contributions
    ]
    prompts = [
        Prompt(contribution=prompt.key, seen=roll.compute_prompt_token(prompt), details=prompt)
        for prompt in roll.view.prompts
    ]
    return copy_fields(Roll, roll.view, uid=roll.uid, contributions=contributions, prompts=prompts)
