"""Text that its author gave in one or more languages."""

import re
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.utils import translation
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from campaigns.fields import normalize_text

LANGUAGE_CODE_PATTERN = r"^[a-z]{2,3}(-[A-Za-z]{2,8})?$"
MAX_LANGUAGE_COUNT = 12
# The language code of a plain string, which serves every language.
ANY_LANGUAGE = ""


@dataclass(frozen=True, slots=True)
class LocalizedText:
    """Pairs of a language code and a text. `str()` selects the active language."""

    translations: tuple[tuple[str, str], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.translations)

    def __str__(self) -> str:
        return self.get_text(translation.get_language() or settings.LANGUAGE_CODE)

    def get_text(self, language: str) -> str:
        """Return the text in `language`, else in its primary subtag, else the first one."""
        texts = dict(self.translations)
        primary_subtag = language.partition("-")[0]
        return texts.get(language) or texts.get(primary_subtag) or next(iter(texts.values()), "")


@dataclass(frozen=True)
class TextConstraints:
    """`Annotated` metadata that parses a `LocalizedText` from a string or a table by language."""

    max_length: int
    multiline: bool = False

    def __get_pydantic_core_schema__(self, _source: Any, _handler: Any) -> CoreSchema:
        text_schema = core_schema.str_schema(min_length=1, max_length=self.max_length)
        table_schema = core_schema.dict_schema(
            core_schema.str_schema(pattern=LANGUAGE_CODE_PATTERN),
            text_schema,
            min_length=1,
            max_length=MAX_LANGUAGE_COUNT,
        )
        return core_schema.no_info_plain_validator_function(
            self._parse_value,
            json_schema_input_schema=core_schema.union_schema([text_schema, table_schema]),
            serialization=core_schema.plain_serializer_function_ser_schema(_serialize_text),
        )

    def _parse_value(self, value: object) -> LocalizedText:
        if isinstance(value, LocalizedText):
            return value
        if isinstance(value, str):
            return LocalizedText(((ANY_LANGUAGE, self._clean_text(value)),))
        if not isinstance(value, dict) or not 0 < len(value) <= MAX_LANGUAGE_COUNT:
            message = 'Expected a string, or a table of 1 to {limit} languages: {en = "…"}'
            raise PydanticCustomError("text_type", message, {"limit": MAX_LANGUAGE_COUNT})
        for language in value:
            if not re.fullmatch(LANGUAGE_CODE_PATTERN, language):
                message = "Expected a language code such as en or fr"
                raise PydanticCustomError("language_code", message, {"subkey": language})
        return LocalizedText(
            tuple((language, self._clean_text(text, language)) for language, text in value.items())
        )

    def _clean_text(self, value: object, language: str = ANY_LANGUAGE) -> str:
        text = normalize_text(value) if isinstance(value, str) else ""
        if not self.multiline:
            # `str.split` would also replace the no-break spaces of French punctuation.
            text = re.sub(r"[ \t\n]+", " ", text)
        if not 0 < len(text) <= self.max_length:
            message = "Expected a string of 1 to {limit} characters"
            error_context = {"limit": self.max_length, "subkey": language}
            raise PydanticCustomError("text_length", message, error_context)
        return text


def _serialize_text(text: LocalizedText) -> str | dict[str, str]:
    texts = dict(text.translations)
    return texts.get(ANY_LANGUAGE) or texts or ""
