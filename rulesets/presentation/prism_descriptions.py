"""Describes a custom Prism's rules in sentences."""

from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from rulesets.engine import OwnPrism
from rulesets.presentation import phrases


def describe_custom_prism(prism: OwnPrism) -> str:
    die_sentence = _("Thrown with D%(size)s.") % {"size": prism.size}
    return " ".join(
        [
            die_sentence,
            *_describe_scoring(prism),
            *_describe_effects(prism),
            *_describe_prompts(prism),
        ]
    )


def _describe_scoring(prism: OwnPrism) -> Iterator[str]:
    for successes in sorted(set(prism.scores) - {0}):
        faces = _format_alternatives(
            face for face, score in enumerate(prism.scores, start=1) if score == successes
        )
        params = {"faces": faces, "successes": phrases.format_successes(successes)}
        yield _("Each %(faces)s gives %(successes)s.") % params
    if prism.set_faces:
        yield _("Each set of %(size)s equal dice showing %(faces)s gives %(successes)s.") % {
            "size": prism.set_size,
            "faces": _format_alternatives(prism.set_faces),
            "successes": phrases.format_successes(prism.set_worth),
        }
    if prism.ally_pair_faces:
        message = _(
            "A %(faces)s that pairs with an equal die of an ally with this Prism gives 1 Success."
        )
        yield message % {"faces": _format_alternatives(prism.ally_pair_faces)}
    if prism.divisor:
        yield _("Every full %(divisor)s in the sum is a Success.") % {"divisor": prism.divisor}


def _describe_effects(prism: OwnPrism) -> Iterator[str]:
    rerolls, adds = set(prism.reroll_faces), set(prism.add_faces)
    cancel_messages = {
        "highest": _("Each %(faces)s vanishes along with the highest opposing die."),
        "any": _("Each %(faces)s vanishes along with any opposing die."),
    }
    for faces, sentence in (
        (prism.again_faces, _("Each %(faces)s of the first throw is thrown again.")),
        (rerolls - adds, _("Each %(faces)s rerolls a die that gives no Success.")),
        (
            rerolls & adds,
            _("Each %(faces)s rerolls a die that gives no Success, or else adds a die."),
        ),
        (adds - rerolls, _("Each %(faces)s adds a die.")),
        (prism.cancel_faces, cancel_messages[prism.cancel_aim]),
    ):
        if faces:
            yield sentence % {"faces": _format_alternatives(faces)}


def _describe_prompts(prism: OwnPrism) -> Iterator[str]:
    for effect in prism.named_effects:
        messages = {
            "run": _("A run of %(length)s values raises “%(name)s”."),
            "equal": _("%(length)s equal dice raise “%(name)s”."),
            "highest_opposing": _("A die equal to the highest opposing die raises “%(name)s”."),
        }
        yield messages[effect.pattern] % {"length": effect.length, "name": effect.name}
    if prism.win_prompt:
        yield _("On a win: “%(prompt)s”") % {"prompt": prism.win_prompt}
    if prism.loss_prompt:
        yield _("On a loss: “%(prompt)s”") % {"prompt": prism.loss_prompt}
    if prism.standalone:
        yield _("With no opposing die, the count of Successes is the answer.")


def _format_alternatives(faces: Iterable[int]) -> str:
    *others, last = map(str, sorted(faces))
    if not others:
        return last
    return _("%(items)s or %(last)s") % {"items": ", ".join(others), "last": last}
