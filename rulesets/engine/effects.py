"""Effects on opposing dice: a die vanishes together with an opposing die."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from rulesets.engine.ally_pairs import count_pairs_lost, list_ally_pairs
from rulesets.engine.hand import Hand
from rulesets.engine.named_effects import NamedEffect, list_raised_effects
from rulesets.engine.prism import CancelRule
from rulesets.engine.scoring import (
    VANISHED_FACE,
    Tally,
    adjust_tally,
    count_set_successes,
    count_successes,
)

Hands = tuple[Sequence[Hand], Sequence[Hand]]


class Target(NamedTuple):
    hand: Hand
    die: int

    @property
    def face(self) -> int:
        return self.hand.faces[self.die]


def list_usable_dice(hand: Hand) -> list[int]:
    """Return the dice that can still act, or none if there are fewer than one effect costs."""
    cancel = hand.prism.cancel
    if cancel is None:
        return []
    dice = [
        die
        for die, face in enumerate(hand.faces)
        if face in cancel.faces and die not in hand.acted_dice
    ]
    return dice if len(dice) >= cancel.cost else []


def get_cancel_rule(hand: Hand) -> CancelRule:
    assert hand.prism.cancel is not None
    return hand.prism.cancel


def list_targets(actor: Hand, opposing: Sequence[Hand]) -> list[Target]:
    """Return every opposing die that `actor` can currently target."""
    targetable_faces = _get_targetable_faces(actor, opposing)
    return [
        Target(hand, die)
        for hand in opposing
        for die, face in enumerate(hand.faces)
        if face in targetable_faces
    ]


def _get_targetable_faces(actor: Hand, opposing: Sequence[Hand]) -> set[int]:
    if not list_usable_dice(actor):
        return set()
    opposing_faces = set().union(*(hand.tally for hand in opposing))
    faces_by_aim = {
        "any": opposing_faces,
        "six": {6},
        "highest": {max(opposing_faces, default=VANISHED_FACE)},
    }
    return opposing_faces & faces_by_aim[get_cancel_rule(actor).aim]


def deduplicate_targets(targets: Sequence[Target]) -> list[Target]:
    """Return one target per (hand, face, has acted), with dice that have not acted first."""
    targets_by_key: dict[tuple[Hand, int, bool], Target] = {}
    for target in targets:
        key = target.hand, target.face, target.die in target.hand.acted_dice
        targets_by_key.setdefault(key, target)
    hand_order = {hand: index for index, (hand, _, _) in enumerate(targets_by_key)}
    sorted_keys = sorted(targets_by_key, key=lambda key: (hand_order[key[0]], key[2]))
    return [targets_by_key[key] for key in sorted_keys]


def select_dice_to_spend(actor: Hand, preferred_die: int | None = None) -> tuple[int, ...]:
    """Return the dice that the next effect uses, starting with `preferred_die` if given."""
    dice = sorted(list_usable_dice(actor), key=lambda die: die != preferred_die)
    return tuple(dice[: get_cancel_rule(actor).cost])


def apply_strike(actor: Hand, used_dice: Sequence[int], target: Target, absorbs: bool) -> None:
    for die in used_dice:
        actor.set_face(die, target.face if absorbs else VANISHED_FACE)
        actor.acted_dice.add(die)
    target.hand.set_face(target.die, VANISHED_FACE)


def tally_hands(hands: Sequence[Hand]) -> Tally:
    return Counter(chain.from_iterable(hand.faces for hand in hands))


def count_side_successes(hands: Sequence[Hand], opposing: Sequence[Hand]) -> list[int]:
    opposing_tally = tally_hands(opposing) if any(hand.prism.can_borrow for hand in hands) else {}
    pair_scorers = [pair.scorer for pair in list_ally_pairs(hands)]
    return [
        count_successes(hand.prism, hand.tally, opposing_tally) + pair_scorers.count(hand)
        for hand in hands
    ]


def list_hand_effects(hand: Hand, opposing: Sequence[Hand]) -> list[NamedEffect]:
    """Return the named effects that the remaining dice of `hand` raise."""
    named_effects = hand.prism.named_effects
    if not named_effects:
        return []
    faces = [face for face in hand.faces if face != VANISHED_FACE]
    highest_face = max((face for opponent in opposing for face in opponent.tally), default=None)
    raised_effects = list_raised_effects(named_effects, faces, highest_face)
    return [named_effects[raised_effect.index] for raised_effect in raised_effects]


def find_suggested_target(
    actor: Hand, own: Sequence[Hand], opposing: Sequence[Hand]
) -> Target | None:
    """Return the target with the best margin for `actor`; ties go to the highest, then first."""
    best = max(_iter_margin_gains(actor, own, opposing), key=lambda play: play[:2], default=None)
    if best is None:
        return None
    gain, face, hand = best
    if get_cancel_rule(actor).optional and gain <= 0:
        return None
    matching_dice = (die for die, die_face in enumerate(hand.faces) if die_face == face)
    return Target(hand, min(matching_dice, key=hand.acted_dice.__contains__))


def _iter_margin_gains(
    actor: Hand, own: Sequence[Hand], opposing: Sequence[Hand]
) -> Iterator[tuple[int, int, Hand]]:
    """Yield (margin gain, face, hand that loses most) for each targetable face."""
    if not (targetable_faces := _get_targetable_faces(actor, opposing)):
        return
    allied_borrowers = [hand for hand in own if hand.prism.can_borrow]
    opposing_borrowers = [hand for hand in opposing if hand.prism.can_borrow]
    own_tally = tally_hands(own) if opposing_borrowers else {}
    opposing_tally = tally_hands(opposing) if allied_borrowers else {}
    allied_borrowers = [hand for hand in allied_borrowers if hand is not actor]
    spent_faces = [actor.faces[die] for die in select_dice_to_spend(actor)]
    initial_successes = count_successes(actor.prism, actor.tally, opposing_tally)
    # A Prism with pairs across allies spends one die for each effect, and never absorbs.
    lost_pair_count = count_pairs_lost(actor, own, spent_faces[0])
    for face in targetable_faces:
        absorbed_faces = [face] if get_cancel_rule(actor).absorbs else []
        new_actor_tally = adjust_tally(actor.tally, spent_faces, absorbed_faces)
        new_own_tally = adjust_tally(own_tally, spent_faces, absorbed_faces)
        new_opposing_tally = adjust_tally(opposing_tally, [face])
        gain = count_successes(actor.prism, new_actor_tally, new_opposing_tally) - initial_successes
        gain += _compute_borrowing_delta(allied_borrowers, opposing_tally, new_opposing_tally)
        gain -= _compute_borrowing_delta(opposing_borrowers, own_tally, new_own_tally)
        gain -= lost_pair_count
        losses = {
            hand: hand.compute_die_value(face, new_own_tally)
            + count_pairs_lost(hand, opposing, face)
            for hand in opposing
            if face in hand.tally
        }
        loser = max(losses, key=losses.__getitem__)
        yield gain + losses[loser], face, loser


def _compute_borrowing_delta(borrowing_hands: Sequence[Hand], before: Tally, after: Tally) -> int:
    """Return the change in Successes of `borrowing_hands` when the opposing tally changes."""
    if not borrowing_hands:
        return 0
    delta = 0
    for face in before.keys() | after.keys():
        if before.get(face) == after.get(face):
            continue
        for hand in borrowing_hands:
            if face in hand.tally and hand.prism.set_scores[face]:
                delta += count_set_successes(hand.prism, face, hand.tally[face], after.get(face, 0))
                delta -= count_set_successes(
                    hand.prism, face, hand.tally[face], before.get(face, 0)
                )
    return delta


def iter_actors(hands: Hands) -> Iterator[tuple[Hand, Sequence[Hand], Sequence[Hand]]]:
    """Yield (hand, own side, opposing side) for each hand, left side first."""
    for own, opposing in (hands, hands[::-1]):
        for hand in own:
            yield hand, own, opposing


def play_suggested_effects(hands: Hands) -> None:
    for actor, own, opposing in iter_actors(hands):
        while target := find_suggested_target(actor, own, opposing):
            apply_strike(actor, select_dice_to_spend(actor), target, get_cancel_rule(actor).absorbs)


def find_forced_play(hands: Hands, able_hands: Sequence[Hand]) -> tuple[Hand, Target] | None:
    """Return a play that happens regardless of the order and choices of `able_hands`, if any."""
    for own, opposing in (hands, hands[::-1]):
        allies = [hand for hand in able_hands if hand in own]
        opponents = [hand for hand in able_hands if hand in opposing]
        if not allies or not _are_interchangeable(allies):
            continue
        if opponents and not (
            _are_acting_dice_protected(opponents, allies, own)
            and _are_acting_dice_protected(allies, opponents, opposing)
        ):
            continue
        targets = list_targets(allies[0], opposing)
        # An absorbing die takes a new face, which may make it a target for an opposing effect.
        exposes_die = get_cancel_rule(allies[0]).absorbs and any(map(list_usable_dice, opposing))
        strikes_every_target = _count_playable_effects(allies) >= len(targets)
        if len(deduplicate_targets(targets)) == 1 or (strikes_every_target and not exposes_die):
            return allies[0], targets[0]
    return None


def _count_playable_effects(hands: Sequence[Hand]) -> int:
    return sum(len(list_usable_dice(hand)) // get_cancel_rule(hand).cost for hand in hands)


def _are_interchangeable(allies: Sequence[Hand]) -> bool:
    """Return whether all `allies` must play, and neither their order nor their dice matter."""
    cancel = get_cancel_rule(allies[0])
    usable_faces = {hand.faces[die] for hand in allies for die in list_usable_dice(hand)}
    if cancel.optional or len(usable_faces) > 1:
        return False
    if len(allies) == 1:
        return True
    ally_pairs = allies[0].prism.ally_pairs
    can_break_pair = ally_pairs is not None and usable_faces <= ally_pairs.faces
    return len({hand.prism for hand in allies}) == 1 and not (cancel.absorbs or can_break_pair)


def _are_acting_dice_protected(
    attackers: Sequence[Hand], defenders: Sequence[Hand], side: Sequence[Hand]
) -> bool:
    """Return whether every strike hits a die of `side` above the acting dice of `defenders`."""
    if any(get_cancel_rule(hand).aim != "highest" for hand in attackers):
        return False
    acting_faces = [hand.faces[die] for hand in defenders for die in list_usable_dice(hand)]
    highest_acting_face = max(acting_faces)
    higher_dice_count = sum(face > highest_acting_face for hand in side for face in hand.faces)
    return higher_dice_count >= _count_playable_effects(attackers)
