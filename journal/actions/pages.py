"""Commands that create, edit, share and delete journal pages."""

from django.http import Http404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns import images
from campaigns.choices import Role
from campaigns.commands import PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.edits import Edit
from campaigns.image_encoding import EncodedImage
from campaigns.merging.lines import compute_line_digests
from campaigns.text_jobs import run_text_job
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, TABLE, intersect_audiences
from journal import forms, saving
from journal.choices import PageVisibility
from journal.comment_merging import restore_comments
from journal.components.pages import NewReadersDialog
from journal.models import Page
from journal.page_data import JournalPageData, PageEntry
from journal.page_text import exposes_comment, get_editable_source, parse_gm_source
from journal.selectors.pages import can_manage_page, get_journal_page
from journal.selectors.versions import PageVersionData, get_page_version
from sheets.components.disclosure import require_disclosure_confirmation

type TitleAndText = tuple[str, str]


@register_command("page.create", forms.CreatePageForm, by=PLAYERS)
def create_page(
    context: CommandContext,
    title: str,
    text: str,
    readers: PageVisibility,
    folder: str,
    written_as: str,
) -> CommandResult:
    text = _convert_draft(context, text, written_as, base_gm_text="")
    audience = build_page_audience(context, readers, context.viewer.seat_uid)
    new_page = saving.create_page(context, title, text, audience, folder)
    return _build_page_redirect(context, new_page.uid)


@register_command("page.edit", forms.EditPageForm, by=PLAYERS)
def edit_page(
    context: CommandContext,
    page: str,
    title: str,
    text: str,
    base: str,
    conflict_choice: str,
    confirmed: str,
    written_as: str,
) -> CommandResult:
    current_page = _require_page(context, page)
    base_version = get_page_version(context, current_page, base)
    text = _convert_draft(context, text, written_as, base_version.gm_text)
    _confirm_wider_audience(current_page, base_version, confirmed)
    source = get_editable_source(context.viewer, current_page.text, current_page.gm_text)
    title, text = run_text_job(
        _merge_page_edit,
        (base_version.title, base_version.source),
        (current_page.title, source),
        (title, text),
        conflict_choice,
        context.viewer.is_gm,
        get_language(),
    )
    saving.save_page(context, page, title, text)
    return _build_page_redirect(context, page)


@register_command("page.revert", forms.RevertPageForm, by=PLAYERS)
def revert_page(context: CommandContext, page: str, version: str, confirmed: str) -> CommandResult:
    current_page = get_journal_page(context, page)
    old_version = get_page_version(context, current_page, version)
    require_disclosure_confirmation(
        "page.revert",
        {"page": page, "version": version},
        _list_undisclosed_texts(current_page, old_version),
        current_page.audience,
        confirmed,
    )
    saving.save_page(context, page, old_version.title, old_version.source)
    return _build_page_redirect(context, page)


@register_command("page.share", forms.SharePageForm, by=PLAYERS)
def share_page(context: CommandContext, page: str, readers: PageVisibility) -> None:
    current_page = require_page_manager(context, get_journal_page(context, page))
    audience = build_page_audience(context, readers, current_page.author_seat_uid)
    if audience != current_page.audience:
        saving.set_page_audience(context, [page], audience)


@register_command("page.delete", forms.DeletePageForm, by=PLAYERS)
def delete_page(context: CommandContext, page: str, edit: Edit) -> CommandResult:
    deleted_page = require_page_manager(context, get_journal_page(context, page))
    edit.confirm_deletion(title=deleted_page.title, text=deleted_page.gm_text or deleted_page.text)
    context.update_row(Page, page, deleted_at=timezone.now())
    notice = _("“%(title)s” is deleted.") % {"title": deleted_page.title}
    return CommandResult(notice=notice, undo=("page.bring_back", {"page": page}))


@register_command("page.bring_back", forms.PageForm, by=PLAYERS)
def restore_page(context: CommandContext, page: str) -> None:
    require_page_manager(context, get_journal_page(context, page, deleted=True))
    context.update_row(Page, page, deleted_at=None)


@register_command("page.upload", forms.PageImageForm, by=PLAYERS, rate="upload")
def upload_page_image(context: CommandContext, picture: EncodedImage) -> CommandResult:
    """Store `picture`. Only the uploader can view it until a page or a post references it."""
    return CommandResult(uid=images.store_image(context, picture))


def _require_page(context: CommandContext, page_uid: str) -> JournalPageData:
    try:
        return get_journal_page(context, page_uid)
    except Http404:
        message = _("This page was deleted, or closed to you. Copy your text into a new page.")
        raise CommandRejectedError(message) from None


def _merge_page_edit(
    base: TitleAndText,
    current: TitleAndText,
    submitted: TitleAndText,
    conflict_choice: str,
    has_comments: bool,
    _language: str | None,
) -> TitleAndText:
    base_values, values, submitted_values = (
        {"title": title, "text": text} for title, text in (base, current, submitted)
    )
    bases = {name: compute_line_digests(value) for name, value in base_values.items()}
    edit = Edit(bases, conflict_choice, forms.EditPageForm.base_fields)
    merged = values | edit.merge_changes(values, submitted_values)
    if has_comments and exposes_comment(merged["text"], values["text"], submitted_values["text"]):
        message = _(
            "Merged with what was saved meanwhile, a comment would show to players. "
            "Copy your changes, discard this draft, and edit the page again."
        )
        raise CommandRejectedError(message)
    return merged["title"], merged["text"]


def _convert_draft(context: CommandContext, text: str, written_as: str, base_gm_text: str) -> str:
    """Return `text` as the seat's current role edits it. Only a GM's source has the comments."""
    if written_as == Role.PLAYER and context.viewer.is_gm:
        return run_text_job(restore_comments, text, base_gm_text)
    if written_as == Role.GM and not context.viewer.is_gm and parse_gm_source(text).gm_text:
        message = _(
            "Your role has changed, so the comments in this draft would show to players. "
            "Remove them, then save again."
        )
        raise CommandRejectedError(message)
    return text


def _list_undisclosed_texts(page: JournalPageData, version: PageVersionData) -> list[str]:
    """Return the title and paragraphs that `page` lacks, if `version` had fewer readers."""
    if intersect_audiences(page.audience, version.audience) == page.audience:
        return []
    current_texts = {"", page.title, *page.text.split("\n\n")}
    old_texts = [version.title, *version.text.split("\n\n")]
    return [text for text in old_texts if text not in current_texts]


def build_page_audience(
    context: CommandContext, readers: PageVisibility, author_seat_uid: str
) -> str:
    if readers == PageVisibility.GM and not context.viewer.is_gm:
        raise CommandRejectedError(_("Only the GM can do that."))
    return readers.to_audience(author_seat_uid)


def require_page_manager[P: (JournalPageData, PageEntry)](context: CommandContext, page: P) -> P:
    if not can_manage_page(context.viewer, page):
        raise CommandRejectedError(_("Only its author or the GM can do that to a page."))
    return page


def _confirm_wider_audience(
    page: JournalPageData, base_version: PageVersionData, confirmed: str
) -> None:
    """Text written for a narrower audience needs confirmation before a wider one can read it."""
    is_widened = base_version.audience not in (TABLE, page.audience) and page.audience != GMS
    if is_widened and confirmed != page.version_uid:
        readers = PageVisibility.from_audience(page.audience)
        dialog = NewReadersDialog("new-readers", page.version_uid, readers)
        raise CommandRejectedError(
            _("This page was changed while you were writing."),
            dialog=dialog,
            confirmed=page.version_uid,
        )


def _build_page_redirect(context: CommandContext, page_uid: str) -> CommandResult:
    url = reverse("journal_page", args=[context.snapshot.uid, page_uid])
    return CommandResult(uid=page_uid, redirect_url=url)
