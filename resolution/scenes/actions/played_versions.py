"""Keeps edits of a scene, its handouts and its truths out of the sessions that have ended."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaigns import images
from campaigns.commands import GM, CommandResult, register_command
from campaigns.models import Event, Image
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, includes_audience
from campaigns.visibility.policy import compute_audience
from campaigns.visibility.sources import build_source_ref
from resolution.models import Handout, PlayedHandout, PlayedScene, PlayedTruth, Scene, SceneTruth
from resolution.scenes.forms import SceneForm

type Subject = Scene | Handout | SceneTruth
type VersionModel = type[PlayedScene | PlayedHandout | PlayedTruth]

VERSION_MODELS: dict[type[Subject], VersionModel] = {
    Scene: PlayedScene,
    Handout: PlayedHandout,
    SceneTruth: PlayedTruth,
}


@register_command("scene.update_past", SceneForm, by=GM)
def update_past_sessions(context: CommandContext, scene: str) -> CommandResult:
    scene_row = context.require_row(Scene, scene)
    delete_played_versions(context, Scene, subject=scene_row)
    delete_played_versions(context, Handout, subject__scene=scene_row)
    delete_played_versions(context, SceneTruth, subject__scene=scene_row)
    return CommandResult(notice=_("Past sessions now show this scene as it is."))


def store_played_versions(context: CommandContext, subject: Subject) -> str:
    """Copy `subject` for each ended session that lacks a copy. Call it before an edit.

    Return the notice for the edit's author, which is empty if no ended session is concerned.
    """
    audience = compute_audience(subject)
    # Hiding, editing and revealing again is how a GM retracts a text.
    if audience == GMS:
        return ""
    events = _query_subject_events(context, subject).filter(session__ended_at__isnull=False)
    session_ids = set(events.values_list("session", flat=True).distinct())
    if not session_ids:
        return ""
    model = VERSION_MODELS[type(subject)]
    versions = context.get_queryset(model).filter(subject=subject.pk)
    for session_id, version_audience in versions.values_list("session", "audience"):
        if includes_audience(version_audience, audience):
            session_ids.discard(session_id)
    content = {name: getattr(subject, name) for name in model.content_fields}
    for session_id in sorted(session_ids):
        context.create_row(
            model, subject=subject, session_id=session_id, audience=audience, **content
        )
    return _(
        "Past sessions keep what was played. To change them too, "
        "choose “Update past sessions” in the scene’s menu."
    )


def delete_played_versions(
    context: CommandContext, subject_model: type[Subject], **lookups: Any
) -> None:
    """Delete the versions that match `lookups`, and the images that only they referenced."""
    model = VERSION_MODELS[subject_model]
    versions = context.get_queryset(model).filter(**lookups)
    has_image = "image" in model.content_fields
    image_pks = list(versions.values_list("image", flat=True)) if has_image else []
    versions.delete()
    images.delete_unreferenced_images(context, context.get_queryset(Image).filter(pk__in=image_pks))


def _query_subject_events(context: CommandContext, subject: Subject) -> QuerySet[Event]:
    """Return the events whose sessions display `subject`. No session displays a world truth."""
    events = context.get_queryset(Event)
    if isinstance(subject, Handout):
        return events.filter(parent=build_source_ref(Handout, subject.uid))
    scene = subject if isinstance(subject, Scene) else subject.scene
    return events.filter(scene=scene.uid) if scene else events.none()
