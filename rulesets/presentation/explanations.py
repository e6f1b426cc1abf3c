"""Explains a contribution's score: "3 Successes. The 2, the 4, and a Spiritual Pact…"."""

from collections import Counter
from collections.abc import Iterator

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rulesets.engine import ContributionView, Count, Group
from rulesets.engine.steps import Added, Rerolled, Struck
from rulesets.presentation import phrases

# Above this count, rerolls are summarized instead of listed; the dice layout shows each one.
_MAX_LISTED_THROW_COUNT = 3


def format_score_headline(contribution: ContributionView) -> str:
    if contribution.successes is None:
        return ""
    return _("%(successes)s.") % {"successes": phrases.format_successes(contribution.successes)}


def format_score_explanation(contribution: ContributionView) -> str:
    if contribution.stated:
        return format_manual_note(contribution.stated.note)
    if not (contribution.first and contribution.count):
        return _format_waiting_status(contribution)
    sentences = [
        *describe_score(contribution, contribution.count),
        *_describe_rerolls(contribution),
        *_describe_effects(contribution),
    ]
    sentences += [
        _("The effect broke %(group)s.") % {"group": phrases.format_group(group)}
        for group in list_broken_groups(contribution)
    ]
    if contribution.first.successes != contribution.count.successes:
        sentences.append(
            _("The first reading gave %(count)s.") % {"count": contribution.first.successes}
        )
    return " ".join(sentences)


def format_manual_note(note: str) -> str:
    return _("Stated by hand: %(note)s") % {"note": note} if note else _("Stated by hand.")


def list_broken_groups(contribution: ContributionView) -> list[Group]:
    """Return the Pacts, sets and patterns of the first reading that an effect has broken."""
    if not (contribution.first and contribution.count):
        return []
    lost_counts = Counter((group.kind, group.face) for group in contribution.first.groups)
    lost_counts -= Counter((group.kind, group.face) for group in contribution.count.groups)
    broken_groups = []
    for key, lost_count in lost_counts.items():
        groups = [group for group in contribution.first.groups if (group.kind, group.face) == key]
        broken_groups += groups[-lost_count:]
    return broken_groups


def _format_waiting_status(contribution: ContributionView) -> str:
    if contribution.is_finished:
        if contribution.source == "stated":
            return _("No Successes were stated.")
        if contribution.waiting:
            return _("No dice were typed in.")
        return _("The roll ended before the rerolls.")
    if contribution.source == "stated":
        return _("Waiting for the Successes to be stated.")
    if contribution.waiting:
        return _("Waiting for the dice to be typed in.")
    return _("Waiting for a reroll.") if contribution.revealed else _("Not revealed yet.")


def describe_score(contribution: ContributionView, count: Count) -> Iterator[str]:
    scoring = Counter((contribution.dice[die].face, successes) for die, successes in count.scoring)
    items = [
        phrases.format_with_score(phrases.format_equal_dice(face, dice_count), successes)
        for (face, successes), dice_count in sorted(scoring.items())
    ]
    groups = _format_scoring_groups(count)
    if items and not groups and not contribution.reading.own:
        message = ngettext("%(dice)s is even.", "%(dice)s are even.", len(count.scoring))
        yield str(capfirst(message % {"dice": phrases.format_list(items)}))
    elif items or groups:
        yield str(capfirst(_("%(reasons)s.") % {"reasons": phrases.format_list(items + groups)}))
    elif not (count.divisor or any(group.kind == "ally_pair" for group in count.groups)):
        yield _format_zero_score(contribution)
    if count.divisor:
        yield _format_sum(count)
    for group in count.groups:
        if group.pattern and not group.worth:
            yield _("Utuma renounces %(pattern)s.") % {"pattern": phrases.format_group(group)}
    yield from _describe_lent_dice(count)
    yield from _describe_raised_effects(contribution, count)


def _describe_lent_dice(count: Count) -> Iterator[str]:
    faces = [group.face for group in count.groups if group.kind == "ally_pair" and not group.worth]
    if faces:
        message = ngettext(
            "%(dice)s completes a pair that counts for an ally.",
            "%(dice)s complete pairs that count for an ally.",
            len(faces),
        )
        yield str(capfirst(message % {"dice": phrases.format_faces(faces)}))


def _describe_raised_effects(contribution: ContributionView, count: Count) -> Iterator[str]:
    named_effects = contribution.reading.own.named_effects if contribution.reading.own else ()
    for raised_effect in count.raised_effects:
        effect = named_effects[raised_effect.index]
        messages = {
            "run": _("The run %(faces)s raises “%(name)s”."),
            "equal": _("The equal dice %(faces)s raise “%(name)s”."),
            "highest_opposing": _(
                "The %(faces)s equals the highest opposing die, and raises “%(name)s”."
            ),
        }
        faces = "·".join(map(str, raised_effect.faces))
        yield messages[effect.pattern] % {"faces": faces, "name": effect.name}


def _format_scoring_groups(count: Count) -> list[str]:
    groups_by_key: dict[tuple[str, int, bool], list[Group]] = {}
    for group in count.groups:
        groups_by_key.setdefault((group.kind, group.face, group.borrowed), []).append(group)
    return [
        phrases.format_with_score(phrases.format_group(groups[0], len(groups)), groups[0].worth)
        for groups in groups_by_key.values()
        if groups[0].worth
    ]


def _format_zero_score(contribution: ContributionView) -> str:
    if not contribution.dice:
        return _("No die was thrown.")
    if contribution.reading.own:
        return _("No die scores.")
    if any(die.vanished and die.face % 2 == 0 for die in contribution.dice):
        return _("No even die is left.")
    return _("No die is even.")


def _format_sum(count: Count) -> str:
    params = {"total": count.total, "divisor": count.divisor, "count": count.total // count.divisor}
    if count.bonus:
        message = _(
            "Each one higher under the Full Moon, the dice add up to %(total)s, and %(total)s"
            " ÷ %(divisor)s gives %(count)s."
        )
    else:
        message = _("The dice add up to %(total)s, and %(total)s ÷ %(divisor)s gives %(count)s.")
    return message % params


def _describe_rerolls(contribution: ContributionView) -> Iterator[str]:
    throws = [event for event in contribution.events if not isinstance(event, Struck)]
    if len(throws) <= _MAX_LISTED_THROW_COUNT:
        yield from (describe_throw(throw, contribution) for throw in throws)
        return
    added_count = sum(isinstance(throw, Added) for throw in throws)
    if reroll_count := len(throws) - added_count:
        message = ngettext(
            "There was %(count)s reroll.", "There were %(count)s rerolls.", reroll_count
        )
        yield message % {"count": reroll_count}
    if added_count:
        message = ngettext("%(count)s die was added.", "%(count)s dice were added.", added_count)
        yield message % {"count": added_count}


def describe_throw(throw: Rerolled | Added, contribution: ContributionView) -> str:
    is_theism = contribution.reading.prism == "theism"
    params = {"by": throw.by_face, "new": throw.face}
    if isinstance(throw, Added):
        if is_theism:
            return _("The %(by)s is divine support: it added a %(new)s.") % params
        return _("The %(by)s added a die, which gave %(new)s.") % params
    params["old"] = throw.old
    if throw.by is None and is_theism:
        return _("The Full Moon rerolled the %(old)s into a %(new)s.") % params
    if throw.by is None:
        return _("The %(old)s was thrown again, and gave %(new)s.") % params
    if is_theism:
        return _("The %(by)s is divine support: it rerolled the %(old)s into a %(new)s.") % params
    return _("The %(by)s rerolled the %(old)s, which gave %(new)s.") % params


def _describe_effects(contribution: ContributionView) -> Iterator[str]:
    strikes = [event for event in contribution.events if isinstance(event, Struck)]
    if own_strikes := [event for event in strikes if event.key == contribution.key]:
        used_faces = [face for event in own_strikes for face in event.used_faces]
        params = {
            "used": phrases.format_faces(used_faces),
            "taken": phrases.format_faces(event.face for event in own_strikes),
        }
        if own_strikes[0].absorbed:
            message = ngettext(
                "%(used)s stayed, taking %(taken)s from the other side.",
                "%(used)s each stayed, taking %(taken)s from the other side.",
                len(used_faces),
            )
        else:
            message = ngettext(
                "%(used)s vanished with %(taken)s of the other side.",
                "%(used)s vanished together with %(taken)s of the other side.",
                len(used_faces),
            )
        yield str(capfirst(message % params))
    if lost_faces := [event.face for event in strikes if event.on == contribution.key]:
        yield _("The other side took away %(dice)s.") % {"dice": phrases.format_faces(lost_faces)}
