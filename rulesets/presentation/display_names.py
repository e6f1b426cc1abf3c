"""The display names and one-sentence explanations of Prisms, modes and Influences."""

from dataclasses import dataclass, replace

from django.utils.functional import lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from campaigns.vocabulary import DEFAULT_VOCABULARY, Vocabulary
from rulesets.engine import Reading, get_max_scale
from rulesets.presentation.prism_descriptions import describe_custom_prism

# Terms are cached for every language, so a pack's text must be selected when it is rendered.
_format_lazily = lazy(str, str)


@dataclass(frozen=True)
class Term:
    # The URL fragment on the rules page.
    anchor: str
    name: StrOrPromise
    explanation: StrOrPromise


def _index_by_anchor(*terms: Term) -> dict[str, Term]:
    return {term.anchor: term for term in terms}


PRISM_TERMS = _index_by_anchor(
    Term("standard", _("Standard"), _("Each even die is a Success.")),
    Term(
        "theism",
        _("Theism"),
        _("Even dice are Successes, and each 6 rerolls an odd die or, with none left, adds a die."),
    ),
    Term(
        "animism",
        _("Animism"),
        _("Even dice are Successes, and so is each Spiritual Pact: two equal odd dice."),
    ),
    Term("logic", _("Logic"), _("The dice are added up, and every full 5 is a Success.")),
    Term(
        "mysticism",
        _("Mysticism"),
        _("Even dice are Successes, and each 1 vanishes along with the highest opposing die."),
    ),
    Term(
        "draconic",
        _("Draconic Thought"),
        _(
            "On eight-sided dice, even ones are Successes, and each pattern is played as Wyrm or "
            "Utuma."
        ),
    ),
    Term(
        "mirror",
        _("Mirror"),
        _("The obstacle reads its dice through the Worldview of those it faces."),
    ),
    Term(
        "own", _("A table’s own Prism"), _("The GM built it from the same parts as the Worldviews.")
    ),
)

MODE_NAMES = {"weakened": _("Weakened"), "normal": _("Normal"), "heroic": _("Heroic")}

MODE_TERMS = {
    ("theism", "weakened"): Term(
        "silence-of-the-god",
        _("Silence of the God"),
        _("Even dice still count, but a 6 rerolls nothing."),
    ),
    ("theism", "heroic"): Term(
        "walking-the-myth",
        _("Walking the Myth"),
        _(
            "Every even die rerolls an odd one; with none left a 6 adds a die, as does a 4 from "
            "scale 2 and a 2 at scale 3."
        ),
    ),
    ("animism", "weakened"): Term(
        "unravelled-bonds", _("Unravelled Bonds"), _("Even dice still count, but no Pact forms.")
    ),
    ("animism", "heroic"): Term(
        "circle-of-spirits",
        _("Circle of Spirits"),
        _("An odd die may also form a Pact with an equal opposing die, which its owner keeps."),
    ),
    ("logic", "weakened"): Term(
        "imperfect-measure", _("Imperfect Measure"), _("The sum is divided by 6.")
    ),
    ("logic", "heroic"): Term(
        "convergence-toward-law",
        _("Convergence toward Law"),
        _(
            "The sum is divided by 4 at scale 1, by 3 at scale 2, by 2 at scale 3 and by 1 at "
            "scale 4."
        ),
    ),
    ("mysticism", "weakened"): Term(
        "veil-of-duality",
        _("Veil of Duality"),
        _("It takes two 1s to make the highest opposing die vanish."),
    ),
    ("mysticism", "heroic"): Term(
        "empty-mirror",
        _("Empty Mirror"),
        _("Each 1 takes away any opposing die; at scale 2 it stays, with that die’s value."),
    ),
    ("draconic", "weakened"): Term(
        "grip-of-the-wyrm", _("Grip of the Wyrm"), _("Every pattern must be played as Wyrm.")
    ),
    ("draconic", "heroic"): Term(
        "awakening-of-the-dragon",
        _("Awakening of the Dragon"),
        _("Every pattern gives its Success, and leaves no attachment."),
    ),
}
STILL_CENTER = Term(
    "still-center",
    _("Still Center"),
    _("The mystic makes no Bet, throws one die for each opposing Bet, and reads them normally."),
)

INFLUENCE_TERMS = _index_by_anchor(
    Term(
        "full-moon",
        _("Full Moon"),
        _(
            "A Lunar theist rerolls 1s, a Lunar animist’s Pact of 1s counts twice, and a Lunar "
            "logician counts each die one higher."
        ),
    ),
    Term(
        "dark-moon",
        _("Black Moon"),
        _("Under a dying or black Moon, a Lunar theist, animist or logician is weakened."),
    ),
    Term("illumination", _("Illuminated"), _("Each 1 may vanish along with an opposing 6.")),
    Term(
        "first-illumination",
        _("Illumination possible"),
        _("Making a 1 vanish along with an opposing 6 would Illuminate this character for good."),
    ),
    Term(
        "chaos-announced",
        _("Chaos at stake"),
        _("A Defeat or a Fiasco opens a Breach on the sheet."),
    ),
    Term(
        "chaos-invoked",
        _("Chaos invoked"),
        _(
            "A Breach opens or widens, unless the roll ends in an Exploit or an accepted Status "
            "quo; escalating widens it too."
        ),
    ),
)


def get_prism_name(prism: str, vocabulary: Vocabulary = DEFAULT_VOCABULARY) -> str:
    return str(get_prism_term(prism, vocabulary).name)


def list_reading_terms(reading: Reading, vocabulary: Vocabulary = DEFAULT_VOCABULARY) -> list[Term]:
    """Return the terms of a resolved `reading`: its Prism, then any mode and Influences."""
    prism = get_prism_term(reading.prism, vocabulary)
    if reading.own:
        prism = replace(
            prism, name=reading.own.name, explanation=describe_custom_prism(reading.own)
        )
    mirror = [PRISM_TERMS["mirror"]] if reading.mirrored else []
    return [*mirror, prism, *_list_mode_terms(reading), *_list_influence_terms(reading)]


def format_reading_label(reading: Reading, vocabulary: Vocabulary = DEFAULT_VOCABULARY) -> str:
    return " · ".join(str(term.name) for term in list_reading_terms(reading, vocabulary))


def list_worldview_mode_terms(prism: str) -> list[tuple[StrOrPromise, Term]]:
    """Return (mode name, term) for the weakened and heroic modes of `prism`."""
    mode_terms = [
        (MODE_NAMES[mode], term)
        for (term_prism, mode), term in MODE_TERMS.items()
        if term_prism == prism
    ]
    still_center = [(MODE_NAMES["heroic"], STILL_CENTER)] if prism == "mysticism" else []
    return [*mode_terms, *still_center]


def format_pattern_name(pattern: str) -> str:
    kind, _colon, face = pattern.partition(":")
    if kind == "ouroboros":
        return gettext("Ouroboros")
    return gettext("Egg’s Stasis of %(face)ss") % {"face": face}


def get_prism_term(prism: str, vocabulary: Vocabulary) -> Term:
    if prism == "standard" and vocabulary.standard_prism:
        return replace(PRISM_TERMS[prism], name=_format_lazily(vocabulary.standard_prism))
    return PRISM_TERMS[prism]


def _list_mode_terms(reading: Reading) -> list[Term]:
    if reading.still_center:
        return [STILL_CENTER]
    term = MODE_TERMS.get((reading.prism, reading.mode))
    if term and reading.mode == "heroic" and get_max_scale(reading.prism) > 1:
        name = gettext("%(mode)s, scale %(scale)s") % {"mode": term.name, "scale": reading.scale}
        term = replace(term, name=name)
    return [term] if term else []


def _list_influence_terms(reading: Reading) -> list[Term]:
    anchors = (
        f"{reading.moon}-moon" if reading.moon else "",
        "illumination" if reading.illuminated else "",
        "first-illumination" if reading.may_illuminate else "",
        f"chaos-{reading.chaos}" if reading.chaos else "",
    )
    return [INFLUENCE_TERMS[anchor] for anchor in anchors if anchor]
