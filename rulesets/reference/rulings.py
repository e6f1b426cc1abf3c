"""Rulings for cases that the published games do not specify. docs/rules.md has the same list."""

from django.utils.translation import gettext_lazy as _

RULINGS = (
    _(
        "The opposing roll is every die of the other side. If its highest face shows in several "
        "contributions, the mystic picks one."
    ),
    _(
        "A mystic must play each 1 while it has a target, and each acts once. It can take any "
        "value, even the 7 or 8 of a D8. A die that took a value can be hit as that value."
    ),
    _(
        "Playing an Illuminated 1 is a choice. Illumination gives nothing more to a mystic, or to"
        " a Prism that already cancels dice."
    ),
    _(
        "A theist rerolls the highest odd die first, and pays with the lowest even die that can "
        "do it. A die that has not paid still can. With real dice, the player may name another "
        "odd die."
    ),
    _(
        "Full Moon rerolls come before any other, once for each 1 of the first throw. The player "
        "may keep the 1s."
    ),
    _("A dying or black Moon weakens even a heroic reading."),
    _(
        "A roll has one Ouroboros at most. Wyrm or Utuma is chosen after the effects, for the "
        "patterns that are left."
    ),
    _(
        "A Mirror copies only the Prism, and keeps its own mode and Influences. It is standard "
        "when it faces no Prism or several, the standard one included. Another Mirror does not "
        "count."
    ),
    _(
        "The Circle of Spirits counts the dice left after the effects, so it appears only in the "
        "final reading. Two animists may pair with the same opposing die, and a Full Moon doubles"
        " a borrowed Pact of 1s."
    ),
    _(
        "A die spent from the Fate Gauge joins a contribution. It is left out of the difference "
        "in Bets, and an escalation does not feed the gauge again."
    ),
    _(
        "The suggested play starts with the first outcome, one contribution after another. It "
        "takes the target that puts the actor’s side furthest ahead, then the highest face, then "
        "the earliest contribution. It plays an optional effect only to gain by it, and every "
        "pattern as Wyrm."
    ),
    _("Each dragonewt who plays a Wyrm is offered one attachment for the whole resolution."),
    _("A heroic Mirror’s scale stops at the highest that the Prism it copies has."),
    _("When a contribution’s Successes are stated by hand, its dice neither act nor can be hit."),
    _(
        "Allies form as many pairs as they can, once every die is revealed. A pair counts for the "
        "earlier of its two contributions."
    ),
    _(
        "A named effect reads the dice left after the effects, and is raised once. A Mirror copies "
        "named effects, but no outcome prompt."
    ),
    _(
        "A result is standalone only when the other side has no die. One Success or more then "
        "counts as a win, and the Fate Gauge gains nothing."
    ),
)
