"""Markdown rendering of chronicle entries and sheets."""

from collections.abc import Iterator
from dataclasses import replace

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from archive.chronicle.link_resolvers import StandaloneLinkResolver
from archive.chronicle.selectors.resolution_cards import (
    ContributionSummary,
    ResolutionCard,
    RollSummary,
)
from archive.chronicle.selectors.sections import ChronicleEntry, SceneSection
from archive.chronicle.selectors.sheet_summaries import TruthChange
from campaigns import markdown
from campaigns.access import ViewContext
from exports.renderers import markdown_syntax
from exports.renderers.markdown_syntax import (
    escape_inline_text,
    format_bullet_list,
    format_callout,
    format_heading_fragment,
    join_blocks,
)
from journal.choices import LinkTargetKind
from journal.selectors.target_index import LinkTarget
from resolution.selectors.scene_contents import get_scene_details
from resolution.selectors.scenes import get_scene
from rulesets.engine import list_interpretation_prompts
from rulesets.presentation.roll_descriptions import (
    describe_roll,
    describe_verdict,
    format_roll_label,
)
from sheets.document.markdown.serializer import serialize_sheet
from sheets.document.sheet import Entry, Sheet


class VaultLinkResolver(StandaloneLinkResolver):
    """Resolves to relative paths."""

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.paths: dict[tuple[LinkTargetKind, str], str] = {}
        # The path from the directory of the note being written to the vault's root.
        self.root_prefix = "../"

    def get_target_url(self, kind: LinkTargetKind, uid: str) -> str | None:
        return self.root_prefix + self.paths[kind, uid] if (kind, uid) in self.paths else None

    def get_scene_description(self, scene_uid: str) -> str:
        return get_scene_details(self.context, get_scene(self.context, scene_uid)).description

    def get_heading_url(self, target_url: str, target: LinkTarget, slug: str, text: str) -> str:
        return target_url + format_heading_fragment(text)

    def get_image_url(self, uid: str) -> str:
        return f"{self.root_prefix}images/{uid}.webp"

    def rewrite_markdown(self, source: str) -> str:
        rewritten = markdown.rewrite_references(
            source,
            link=lambda name, label: self.format_optional_link(label, self.resolve_link(name)),
            image=self.format_image,
            embed=lambda name, label: self._format_embed(label, self.resolve_link(name)),
            fragment=lambda heading: markdown_syntax.quote_path(format_heading_fragment(heading)),
        )
        return markdown_syntax.sanitize_markdown(rewritten)

    def rewrite_commented_markdown(self, source: str) -> str:
        """Like `rewrite_markdown`, but each `%%comment%%` stays a comment."""
        text, contents = markdown.mask_comments(source)
        comments = {
            ord(placeholder): f"%%{self.rewrite_markdown(content)}%%"
            for placeholder, content in contents.items()
        }
        return self.rewrite_markdown(text).translate(comments)

    def format_image(self, uid: str, label: str = "") -> str:
        return self._format_embed(label, uid and self.resolve_image(uid))

    def _format_embed(self, label: str, path: str | None) -> str:
        link = self.format_optional_link(label, path)
        return f"!{link}" if path else link

    def format_optional_link(self, label: str, path: str | None) -> str:
        escaped_label = escape_inline_text(label)
        return markdown_syntax.format_link(escaped_label, path) if path else escaped_label


def render_scene_section(
    resolver: VaultLinkResolver, section: SceneSection, *, include_times: bool = False
) -> Iterator[str]:
    if section.title:
        scene_url = resolver.get_target_url(LinkTargetKind.SCENE, section.scene)
        yield f"## {resolver.format_optional_link(section.title, scene_url)}"
    else:
        yield "* * *"
    yield resolver.format_image(section.image)
    yield resolver.rewrite_markdown(section.description)
    for entry in section.entries:
        time_prefix = f"`{entry.created_at:%H:%M}` " if include_times else ""
        yield from _render_entry(resolver, entry, time_prefix)


def render_sheet_note(resolver: VaultLinkResolver, sheet: Sheet) -> str:
    """Render `sheet` in the site's sheet export format, so that it can be imported again."""

    def rewrite_entry(entry: Entry) -> Entry:
        if entry.is_truth:
            return entry
        return replace(entry, wording=resolver.rewrite_markdown(entry.wording))

    chapters = tuple(
        replace(chapter, entries=tuple(map(rewrite_entry, chapter.entries)))
        for chapter in sheet.chapters
    )
    sheet_markdown = serialize_sheet(replace(sheet, portrait="", chapters=chapters)).rstrip()
    return join_blocks([sheet_markdown, resolver.format_image(sheet.portrait)])


def render_truth_change(change: TruthChange) -> str:
    html = render_to_string("archive/chronicle/sheets.html#change", {"change": change})
    return markdown_syntax.convert_html_to_markdown(html)


def _render_entry(
    resolver: VaultLinkResolver, entry: ChronicleEntry, time_prefix: str
) -> Iterator[str]:
    body = [
        resolver.format_image(entry.image),
        resolver.rewrite_markdown(entry.text),
        entry.html and markdown_syntax.convert_html_to_markdown(entry.html),
    ]
    if entry.original and entry.original.text:
        name = entry.original.speaker or entry.original.author
        yield "> " + escape_inline_text(" · ".join(filter(None, [str(name), entry.original.text])))
    if entry.card:
        question = escape_inline_text(entry.card.question)
        yield format_callout("question", question, _render_resolution_card(entry.card))
    elif entry.style == "handout":
        yield format_callout("quote", escape_inline_text(entry.heading), body)
    elif entry.heading:
        yield f"{time_prefix}**{escape_inline_text(entry.heading)}**\n{join_blocks(body)}"
    else:
        yield time_prefix + join_blocks(body)
    for _uid, text in entry.corrections:
        yield format_callout("note", _("Correction"), [resolver.rewrite_markdown(text)])


def _render_resolution_card(card: ResolutionCard) -> Iterator[str]:
    framing = {
        _("Intentions"): card.frame.intentions,
        _("At stake"): card.frame.stakes,
        _("Frame Factors"): card.frame.frame_factors,
    }
    for link in card.chain_links:
        yield f"**{link.label}** · {escape_inline_text(link.question)}"
    for label, text in framing.items():
        if text:
            yield f"**{label}** · {escape_inline_text(text)}"
    yield format_bullet_list(
        f"{escape_inline_text(side.outcome)} · **{form}**"
        for side, form in card.side_results
        if form
    )
    if card.verdict:
        yield escape_inline_text(describe_verdict(card.verdict, card.frame.outcomes))
    if card.current_roll:
        yield format_bullet_list(
            f"**{escape_inline_text(prompt.title)}** {escape_inline_text(prompt.text)}".rstrip()
            for prompt in list_interpretation_prompts(card.current_roll.public_view)
        )
    for roll in card.rolls:
        title = format_roll_label(roll.round, roll.attempt_number)
        if roll.public_view.voided:
            title = _("%(roll)s, voided") % {"roll": title}
        blocks = _render_roll(roll, card.frame.outcomes)
        yield format_callout("example", title, blocks, collapsed=True)


def _render_roll(roll: RollSummary, outcomes: tuple[str, str]) -> Iterator[str]:
    for side in roll.sides:
        yield f"**{escape_inline_text(side.outcome)}**"
        items = [_render_contribution(contribution) for contribution in side.contributions]
        if side.embodied:
            items.append(_("An Embodied Bet adds one Success."))
        yield format_bullet_list(items)
    yield "\n".join(
        f"{number}. {escape_inline_text(line)}"
        for number, line in enumerate(describe_roll(roll.public_view, outcomes), start=1)
    )


def _render_contribution(contribution: ContributionSummary) -> str:
    label = contribution.name
    if contribution.reading:
        label += f" ({contribution.reading})"
    parts = [escape_inline_text(label)]
    for bet in contribution.bets:
        delimiter = "~~" if bet.set_aside else "*"
        parts.append(f"{delimiter}{escape_inline_text(bet.wording)}{delimiter}")
    return " · ".join(parts)
