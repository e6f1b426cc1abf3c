"""One message of a DiscordChatExporter JSON log, and its conversion to the site's Markdown."""

import re
from datetime import UTC, datetime
from pathlib import PurePosixPath
from urllib.parse import quote

from pydantic import AwareDatetime, BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from exports.importing.values import Author, Post
from exports.renderers.markdown_syntax import escape_inline_text

# The exporter writes a number for a type that it has no name for: 20 and 23 answer a bot command.
_POST_TYPES = {"Default", "Reply", "20", "23", "ChatInputCommand", "ContextMenuCommand"}
_IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".gif", ".avif", ".heic", ".heif"}
_CODE_PATTERN = re.compile(r"(```.*?```|`[^`\n]+`)", re.DOTALL)
# With `--markdown false`, the exporter leaves these as Discord stores them.
_EMOJI_PATTERN = re.compile(r"<a?(:\w+:)\d+>")
_TIMESTAMP_PATTERN = re.compile(r"<t:(\d{1,10})(?::\w)?>")
_MAX_MENTION_COUNT = 100


class _Schema(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class _User(_Schema):
    id: str
    name: str
    nickname: str | None = None
    is_bot: bool = False

    def build_author(self) -> Author:
        # A webhook, such as Tupperbox's, posts under many names with one id.
        if self.is_bot:
            return Author(f"discord:{self.id}:{self.name}", self.name)
        return Author(f"discord:{self.id}", self.nickname or self.name)


class _Attachment(_Schema):
    # With `--media`, a path relative to the log.
    url: str
    file_name: str


class _EmbedField(_Schema):
    name: str | None = None
    value: str | None = None


class _Embed(_Schema):
    title: str | None = None
    description: str | None = None
    fields: list[_EmbedField] = []


class _Sticker(_Schema):
    name: str


class _Reference(_Schema):
    message_id: str | None = None


class _Body(_Schema):
    content: str = ""
    attachments: list[_Attachment] = []
    embeds: list[_Embed] = []
    stickers: list[_Sticker] = []


class Message(_Body):
    id: str
    type: str = "Default"
    timestamp: AwareDatetime
    timestamp_edited: AwareDatetime | None = None
    author: _User
    mentions: list[_User] = []
    reference: _Reference | None = None
    forwarded_message: _Body | None = None


def build_post(message: Message) -> Post | None:
    """Return None for a system notification, such as a join or a pin, and for an empty message."""
    blocks = _format_body(message, message)
    if message.forwarded_message:
        blocks.append(_quote_text("\n\n".join(_format_body(message.forwarded_message, message))))
    text = "\n\n".join(blocks).replace("\0", "").strip()
    if message.type not in _POST_TYPES or not text:
        return None
    is_reply = message.type == "Reply"
    return Post(
        key=message.id,
        author=message.author.build_author(),
        text=text,
        created_at=message.timestamp,
        edited_at=message.timestamp_edited,
        reply_to_key=(message.reference.message_id or "") if is_reply and message.reference else "",
    )


def _format_body(body: _Body, message: Message) -> list[str]:
    blocks = [_convert_markup(body.content, message.mentions)]
    # A person's embeds are link previews. A bot's are its answer, such as a dice roll.
    if message.author.is_bot:
        blocks += [_quote_text(_format_embed(embed, message.mentions)) for embed in body.embeds]
    blocks += [_format_attachment(attachment) for attachment in body.attachments]
    blocks += [f":{escape_inline_text(sticker.name)}:" for sticker in body.stickers]
    return [block for block in blocks if block]


def _format_embed(embed: _Embed, mentions: list[_User]) -> str:
    lines = [embed.title, embed.description]
    lines += [": ".join(filter(None, [field.name, field.value])) for field in embed.fields]
    return _convert_markup("\n".join(filter(None, lines)), mentions)


def _format_attachment(attachment: _Attachment) -> str:
    """A remote attachment becomes a link, since nothing is fetched."""
    # Discord replaces the spaces of a file name with underscores.
    label = escape_inline_text(attachment.file_name.replace("_", " "))
    if attachment.url.startswith(("https://", "http://")):
        return f"[{label}]({quote(attachment.url, safe='%/:?&=')})"
    path = PurePosixPath(attachment.url.replace("\\", "/"))
    prefix = "!" if path.suffix.lower() in _IMAGE_SUFFIXES else ""
    return f"{prefix}[{label}]({quote(str(path))})"


def _quote_text(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def _convert_markup(content: str, mentions: list[_User]) -> str:
    # Splitting on a pattern with one group puts its matches at the odd indexes.
    parts = _CODE_PATTERN.split(content)
    parts[::2] = [_convert_prose(part, mentions) for part in parts[::2]]
    parts[1::2] = [_convert_code(part) for part in parts[1::2]]
    text, *quoted_rest = re.split(r"(?m)^>>> ", "".join(parts), maxsplit=1)
    return (text + _quote_text("".join(quoted_rest))).strip()


def _convert_code(code: str) -> str:
    """Discord allows a fence on the same line as its code; Markdown would discard that line."""
    if not code.startswith("```") or "\n" not in code:
        return code
    body = re.sub(r"\A\w*\n", "", code[3:-3]).strip("\n")
    return f"\n```\n{body}\n```\n"


def _convert_prose(text: str, mentions: list[_User]) -> str:
    text = _mark_mentions(text, mentions[:_MAX_MENTION_COUNT])
    text = _EMOJI_PATTERN.sub(r"\1", text)
    text = _TIMESTAMP_PATTERN.sub(_format_timestamp, text)
    # Small print.
    text = re.sub(r"(?m)^-# ", "", text)
    # In Discord, a quotation ends with its line.
    return re.sub(r"(?m)^(> .*\n)(?=[^>\n])", r"\1\n", text)


def _format_timestamp(match: re.Match[str]) -> str:
    return f"{datetime.fromtimestamp(int(match[1]), UTC):%Y-%m-%d %H:%M} UTC"


def _mark_mentions(text: str, mentions: list[_User]) -> str:
    """Rewrite `@Name` and `<@id>` as `@[Name]`, for each user of `mentions`."""
    names_by_source = {}
    for user in mentions:
        name = user.nickname or user.name
        for source in (f"@{name}", f"<@{user.id}>", f"<@!{user.id}>"):
            names_by_source[source] = name.replace("[", "(").replace("]", ")")
    if not names_by_source:
        return text
    alternatives = "|".join(map(re.escape, sorted(names_by_source, key=len, reverse=True)))
    pattern = rf"(?:{alternatives})(?:(?<=>)|(?!\w))"
    return re.sub(pattern, lambda match: f"@[{names_by_source[match[0]]}]", text)
