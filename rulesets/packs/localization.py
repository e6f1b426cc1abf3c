"""Reduces a pack to one language, in which a campaign stores its texts."""

from typing import Any

from campaigns.localized_text import ANY_LANGUAGE, LocalizedText
from rulesets.packs.fields import Section
from rulesets.packs.pack import Pack


def localize_pack(pack: Pack, language: str) -> Pack:
    """The vocabulary is not a `Section`, so it keeps every language."""
    localized_pack: Pack = _localize_value(pack, language)
    return localized_pack


def _localize_value(value: Any, language: str) -> Any:
    match value:
        case LocalizedText():
            return LocalizedText(((ANY_LANGUAGE, value.get_text(language)),))
        case Section():
            stated_values = {name: getattr(value, name) for name in value.model_fields_set}
            return value.model_copy(update=_localize_value(stated_values, language))
        case dict():
            return {key: _localize_value(item, language) for key, item in value.items()}
        case list():
            return [_localize_value(item, language) for item in value]
    return value
