"""Localized noun phrases for dice, groups of dice and lists."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from rulesets.engine import Group

_NUMBER_WORDS = {
    2: gettext_lazy("two"),
    3: gettext_lazy("three"),
    4: gettext_lazy("four"),
    5: gettext_lazy("five"),
    6: gettext_lazy("six"),
    7: gettext_lazy("seven"),
    8: gettext_lazy("eight"),
    9: gettext_lazy("nine"),
}


def format_list(items: Sequence[str]) -> str:
    if len(items) < 2:
        return "".join(items)
    if len(items) == 2:
        return _("%(first)s and %(second)s") % {"first": items[0], "second": items[1]}
    return _("%(items)s, and %(last)s") % {"items": ", ".join(items[:-1]), "last": items[-1]}


def format_successes(count: int) -> str:
    return ngettext("%(count)s Success", "%(count)s Successes", count) % {"count": count}


def format_equal_dice(face: int, count: int) -> str:
    if count == 1:
        return _("the %(face)s") % {"face": face}
    if count in _NUMBER_WORDS:
        # Translators: %(number)s is a word, as in "two 5s".
        return _("%(number)s %(face)ss") % {"number": _NUMBER_WORDS[count], "face": face}
    message = ngettext("%(count)s die showing %(face)s", "%(count)s dice showing %(face)s", count)
    return message % {"count": count, "face": face}


def format_faces(faces: Iterable[int]) -> str:
    return format_list([format_equal_dice(face, count) for face, count in Counter(faces).items()])


def format_with_score(phrase: str, score: int) -> str:
    if score == 1:
        return phrase
    return _("%(dice)s (worth %(count)s)") % {"dice": phrase, "count": score}


def format_group(group: Group, group_count: int = 1) -> str:
    """Format `group_count` identical groups, as in "a Spiritual Pact of two 5s"."""
    params = {
        "dice": format_equal_dice(group.face, len(group.dice)),
        "face": group.face,
        "number": _NUMBER_WORDS.get(group_count, group_count),
    }
    if group.kind == "ouroboros":
        return _("an Ouroboros")
    if group.kind == "stasis":
        return _("an Egg’s Stasis of %(dice)s") % params
    if group.kind == "ally_pair":
        singular = _("a pair with an ally’s %(face)s")
        plural = _("%(number)s pairs with allied %(face)ss")
    elif group.kind == "set":
        singular = _("a set of %(dice)s")
        plural = _("%(number)s sets of %(dice)s")
    elif group.borrowed:
        singular = _("a Spiritual Pact with an opposing %(face)s")
        plural = _("%(number)s Spiritual Pacts with opposing %(face)ss")
    else:
        singular = _("a Spiritual Pact of %(dice)s")
        plural = _("%(number)s Spiritual Pacts of %(face)ss")
    return (singular if group_count == 1 else plural) % params
