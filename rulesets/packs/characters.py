"""The sections of a pack that describe sheets: chapters, archetypes, characters and the cast."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from campaigns.localized_text import LocalizedText
from rulesets import engine
from rulesets.packs import fields
from rulesets.packs.fields import Line, Note, Prose, Section, Title, build_error

SecrecyName = Literal["table", "player", "gm"]
ChapterKey = Annotated[str, fields.build_reference_validator("chapters")]


class PackChapter(Section):
    """A chapter that every new sheet starts with."""

    title: Title
    prompt: Line | None = None
    """A question for the player, whose answer becomes a truth of this chapter."""


class PackEntry(Section):
    text: Prose
    prose: bool = False
    """If true, `text` is a passage of Markdown, which cannot be bet."""
    note: Note | None = None
    secrecy: SecrecyName = "table"

    @model_validator(mode="after")
    def validate_truth_text(self) -> Self:
        if not self.prose and not _is_single_line(self.text, fields.MAX_TRUTH_LENGTH):
            raise build_error(f"Expected one line of {fields.MAX_TRUTH_LENGTH} characters at most")
        return self


def _is_single_line(text: LocalizedText, max_length: int) -> bool:
    return all(len(each) <= max_length and "\n" not in each for _code, each in text.translations)


class _SheetChapter(Section):
    key: ChapterKey | None = None
    """A key of `[chapters]`, whose title this chapter takes."""
    title: Title | None = None

    @model_validator(mode="after")
    def validate_title_source(self) -> Self:
        if self.key and self.title:
            raise build_error("Expected `key` or `title`, not both", "title")
        return self


class PackTemplateChapter(_SheetChapter):
    truths: Annotated[list[Line], Field(max_length=fields.MAX_TRUTH_COUNT)] = []


class PackCastChapter(_SheetChapter):
    secrecy: SecrecyName = "table"
    truths: Annotated[
        list[
            Annotated[
                PackEntry,
                BeforeValidator(
                    fields.expand_text_shorthand, json_schema_input_type=Line | PackEntry
                ),
            ]
        ],
        Field(max_length=fields.MAX_SHEET_ENTRY_COUNT),
    ] = []


class PackSheet[C: (PackTemplateChapter, PackCastChapter)](Section):
    name: Title
    voice: Line | None = None
    prism: fields.WorldviewKey = "standard"
    mode: engine.Mode = "normal"
    scale: Annotated[int, Field(ge=1)] = 1
    lunar: bool = False
    illuminated: bool = False
    chapters: Annotated[list[C], Field(max_length=fields.MAX_CHAPTER_COUNT)] = []

    @model_validator(mode="after")
    def validate_scale_and_entry_count(self) -> Self:
        if self.scale > (max_scale := engine.get_max_scale(self.prism)):
            raise build_error(f"Expected a scale of {max_scale} at most", "scale")
        if sum(len(chapter.truths) for chapter in self.chapters) > fields.MAX_SHEET_ENTRY_COUNT:
            raise build_error(f"Expected {fields.MAX_SHEET_ENTRY_COUNT} truths at most", "chapters")
        return self


class PackTemplate(PackSheet[PackTemplateChapter]):
    """An archetype or a ready-made character. Every player can read it, so it has no secret."""

    summary: Line | None = None


class PackCastMember(PackSheet[PackCastChapter]):
    """A non-player character or an obstacle, hidden until the GM shows it."""
