"""The command that turns an attempt into a resolution."""

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from campaigns.access import ViewContext, require_found
from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.confirmation import ConfirmationForm
from campaigns.fields import UidField
from campaigns.markdown import rewrite_references, strip_markdown
from campaigns.models import Event
from campaigns.selectors import get_seats
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE, Viewer, includes_audience
from campaigns.visibility.sources import parse_source_ref
from chat.selectors.posts import get_post
from resolution.bets.actions.contributions import add_character_contribution
from resolution.bets.actions.framing import start_resolution
from resolution.bets.actions.secret_confirmation import require_secret_confirmation
from resolution.choices import SceneState
from resolution.data.scenes import SceneData
from resolution.selectors.bet_sources import is_name_hidden
from resolution.selectors.scenes import find_displayed_scene, find_visible_scene
from sheets.character_data import CharacterData
from sheets.selectors.characters import list_own_characters, list_visible_characters

MAX_INTENTION_LENGTH = 2000


class ResolveAttemptForm(ConfirmationForm):
    post = UidField()


@register_command("post.resolve", ResolveAttemptForm, by=GM)
def resolve_attempt(context: CommandContext, post: str, confirmed: str) -> CommandResult:
    attempt = get_post(context, post)
    require_found(attempt.params.get("attempt"))
    if attempt.params.get("taken_up"):
        raise CommandRejectedError(_("This attempt already has its resolution."))
    scene = _find_target_scene(context, attempt)
    character = _find_attempting_character(context, attempt)
    intention = _build_intention(attempt.text)
    # A prepared resolution can later be opened for anyone, with no further confirmation.
    audience = scene.audience if scene and scene.state == SceneState.LIVE else TABLE
    secrets = [] if includes_audience(attempt.audience, audience) else [intention]
    if character and is_name_hidden(context.snapshot, scene, character.uid):
        secrets.append(character.name)
    require_secret_confirmation(
        tuple(secrets), confirmed, command="post.resolve", fields={"post": post}
    )
    scene_uid = scene.uid if scene else ""
    result = start_resolution(
        context,
        scene_uid,
        intentions=intention,
        left_outcome=_("The attempt succeeds"),
        right_outcome=_("The attempt fails"),
    )
    if character:
        add_character_contribution(context, character.uid, result.uid, scene="", side=0)
    context.update_event(post, params=attempt.params | {"taken_up": True})
    page_params = dict(result.page_params)
    if scene != find_displayed_scene(context):
        page_params["scene"] = scene_uid
    return CommandResult(uid=result.uid, page_params=page_params)


def _build_intention(text: str) -> str:
    """An Intention is plain text, so it has no markup and no image."""
    text = rewrite_references(
        text, link=lambda _name, label: label, image=lambda _uid, _label: "", fragment=str
    )
    return Truncator(strip_markdown(text).strip()).chars(MAX_INTENTION_LENGTH)


def _find_target_scene(context: ViewContext, attempt: Event) -> SceneData | None:
    """Return the attempt's scene, unless play has left it."""
    scene = find_visible_scene(context, attempt.scene) if attempt.scene else None
    if scene and scene.state in (SceneState.LIVE, SceneState.PREPARED):
        return scene
    return find_displayed_scene(context)


def _find_attempting_character(context: ViewContext, attempt: Event) -> CharacterData | None:
    """Return the speaker or, without one, the only character that the author plays."""
    # A post does not link to a hidden speaker, but quotes its name.
    quoted_uids = [parse_source_ref(quote["source"])[1] for quote in attempt.quotes]
    for character in list_visible_characters(context):
        if character.uid in (attempt.character, *quoted_uids):
            return character
    author = get_seats(context.snapshot).get(attempt.seat.uid) if attempt.seat else None
    if not author:
        return None
    characters = list_own_characters(ViewContext(context.snapshot, Viewer(author.uid, author.role)))
    return characters[0] if len(characters) == 1 else None
