"""Commands that write, edit and retract chat posts."""

from dataclasses import replace
from typing import Any

from django import forms
from django.http import Http404, QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import ViewContext
from campaigns.commands import ANY_SEAT, CommandRejectedError, CommandResult, register_command
from campaigns.edits import Edit, EditForm
from campaigns.event_types import EventPayload
from campaigns.fields import MultilineField, UidField, UidListField
from campaigns.models import Event
from campaigns.models.events import MAX_POST_LENGTH
from campaigns.selectors import get_seats
from campaigns.slash_commands import parse_command_line
from campaigns.transactions import CommandContext
from chat.actions.drafts import (
    Draft,
    interpret_draft,
    is_own_public_character,
    require_literal_text,
)
from chat.actions.post_images import append_images, update_post_images
from chat.actions.roll_commands import ROLL_COMMANDS, run_roll_command
from chat.events import POST_ASIDE, POST_CHARACTER, POST_NARRATION, POST_WHISPER, PostParams
from chat.selectors.addressees import list_addressees
from chat.selectors.posts import get_own_post, get_post
from chat.selectors.voices import (
    OUT_OF_CHARACTER_VOICES,
    PostScope,
    Voice,
    attach_to_verdict,
    compute_post_scope,
    get_speakers,
)
from chat.syntax.attempts import parse_attempt_action
from chat.syntax.mentions import mark_mentions
from chat.syntax.names import NameIndex
from realtime.ephemeral_events import register_ephemeral_event
from sheets.quotes import quote_name

MAX_IMAGE_COUNT = 10


class PostScopeForm(forms.Form):
    voice = forms.ChoiceField(choices=Voice.choices, required=False, label=gettext_lazy("Voice"))
    scene = UidField(required=False)
    to = UidListField(required=False)


class WritePostForm(PostScopeForm):
    text = MultilineField(MAX_POST_LENGTH, required=False, label=gettext_lazy("Post"))
    character = UidField(required=False)
    reply_to = UidField(required=False)
    images = UidListField(required=False)
    # The resolution whose verdict a narration describes.
    resolution = UidField(required=False)


class PostForm(EditForm):
    post = UidField()


class EditPostForm(PostForm):
    text = MultilineField(MAX_POST_LENGTH, label=gettext_lazy("Post"))


@register_command("post.write", WritePostForm, by=ANY_SEAT, rate="post")
def write_post(
    context: CommandContext,
    text: str,
    voice: str,
    character: str,
    scene: str,
    to: tuple[str, ...],
    reply_to: str,
    images: tuple[str, ...],
    resolution: str,
) -> CommandResult:
    draft = Draft(text, voice, character, to)
    if reply_to:
        draft = _apply_reply_defaults(context, draft, get_post(context, reply_to))
    if not draft.voice:
        draft = replace(draft, voice=Voice.CHARACTER if character else Voice.NARRATION)
    line = parse_command_line(text)
    if line and line.command in ROLL_COMMANDS:
        is_whisper = draft.voice == Voice.WHISPER
        return run_roll_command(context, line, scene, is_whisper=is_whisper, has_image=bool(images))
    draft = interpret_draft(context, draft)
    _validate_draft(context, draft, images)
    scope = compute_post_scope(context, draft.voice, scene, draft.recipient_uids)
    if resolution and draft.voice == Voice.NARRATION and not draft.is_attempt:
        scope = attach_to_verdict(context, scope, resolution)
    draft = replace(draft, text=append_images(draft.text, images))
    return CommandResult(uid=create_post(context, draft, scope, reply_to).uid)


def create_post(
    context: CommandContext, draft: Draft, scope: PostScope, reply_to: str = ""
) -> Event:
    params = PostParams()
    if reply_to:
        params["reply_to"] = reply_to
    if draft.is_attempt:
        params["attempt"] = True
    payload, character_uid = _build_post_payload(context, draft, params)
    post = context.create_event(
        payload,
        audience=scope.audience,
        scene=scope.scene_uid,
        resolution=scope.resolution_uid,
        character=character_uid,
        text=_mark_mentions(context, draft.text, scope.audience),
    )
    update_post_images(context, post, "", post.text)
    return post


@register_command("post.edit", EditPostForm, by=ANY_SEAT, rate="post")
def edit_post(context: CommandContext, post: str, text: str, edit: Edit) -> None:
    post_event = get_own_post(context, post)
    text = require_literal_text(edit.merge_field("text", post_event.text, text))
    text = _mark_mentions(context, text, post_event.audience)
    if post_event.text != text:
        _update_post(context, post_event, text, post_event.params)


@register_command("post.retract", PostForm, by=ANY_SEAT)
def retract_post(context: CommandContext, post: str, edit: Edit) -> None:
    post_event = get_own_post(context, post)
    edit.confirm_deletion(text=post_event.text)
    _update_post(context, post_event, "", post_event.params | {"retracted": True})


@register_ephemeral_event("typing")
def build_typing_event(
    context: ViewContext, fields: QueryDict
) -> tuple[str, dict[str, Any]] | None:
    form = PostScopeForm(fields)
    if not form.is_valid():
        return None
    try:
        scope = compute_post_scope(context, **form.cleaned_data)
    except Http404:
        return None
    seat = get_seats(context.snapshot)[context.viewer.seat_uid]
    return scope.audience, {"seat": seat.uid, "name": seat.name}


def _update_post(context: CommandContext, post: Event, text: str, params: dict[str, Any]) -> None:
    if parse_attempt_action(text) is None:
        params = {name: value for name, value in params.items() if name != "attempt"}
    update_post_images(context, post, post.text, text)
    context.update_event(post.uid, edited_at=timezone.now(), text=text, params=params)


def _apply_reply_defaults(context: CommandContext, draft: Draft, original: Event) -> Draft:
    """A reply to a whisper goes to the same seats, unless `draft` has its own voice or seats."""
    if original.kind != POST_WHISPER.kind or draft.voice not in ("", Voice.WHISPER):
        return draft
    seat_uids = (uid for uid in get_seats(context.snapshot) if uid in original.audience.split())
    recipient_uids = draft.recipient_uids or tuple(seat_uids)
    return replace(draft, voice=Voice.WHISPER, recipient_uids=recipient_uids)


def _validate_draft(context: CommandContext, draft: Draft, image_uids: tuple[str, ...]) -> None:
    if draft.voice not in OUT_OF_CHARACTER_VOICES and not context.viewer.can_play:
        raise CommandRejectedError(_("Spectators may post asides and whispers only."))
    if not draft.text and not image_uids:
        raise CommandRejectedError(_("Write your message first."), field="text")
    if len(image_uids) > MAX_IMAGE_COUNT:
        raise CommandRejectedError(_("A post can have %d images at most.") % MAX_IMAGE_COUNT)


def _mark_mentions(context: CommandContext, text: str, audience: str) -> str:
    """Highlighting a character that `audience` cannot view would disclose that it exists."""
    if "@" not in text:
        return text
    return mark_mentions(text, NameIndex(list_addressees(context, audience)))


def _build_post_payload(
    context: CommandContext, draft: Draft, params: PostParams
) -> tuple[EventPayload, str]:
    """Return the payload for the draft's voice, and the uid of the character that it links to."""
    if draft.voice == Voice.CHARACTER:
        if not (speaker := get_speakers(context).get(draft.character_uid)):
            raise CommandRejectedError(_("Choose a character that you play."), field="character")
        # For a hidden character, omit the uid that links to the sheet.
        payload = POST_CHARACTER(speaker=quote_name(speaker.uid, speaker.name), **params)
        return payload, "" if speaker.hidden else speaker.uid
    is_linked = draft.is_attempt and is_own_public_character(context, draft)
    character_uid = draft.character_uid if is_linked else ""
    if draft.voice == Voice.WHISPER:
        seats = get_seats(context.snapshot)
        recipient_names = [
            seats[uid].name for uid in draft.recipient_uids if uid != context.viewer.seat_uid
        ]
        if not recipient_names:
            raise CommandRejectedError(_("Choose who hears your whisper."))
        return POST_WHISPER(to=recipient_names, **params), character_uid
    event_type = POST_ASIDE if draft.voice == Voice.ASIDE else POST_NARRATION
    return event_type(**params), character_uid
