"""Who can view the images of scenes and handouts. `ResolutionConfig` imports it to register."""

from campaigns.access import ViewContext
from campaigns.images import register_image_preview, register_image_reference
from resolution.models import Handout, PlayedHandout, PlayedScene, Scene


@register_image_reference(Scene, "image__uid")
def is_image_in_visible_scene(context: ViewContext, image_uid: str) -> bool:
    return context.query_visible(Scene).filter(image__uid=image_uid).exists()


@register_image_reference(Handout, "image__uid")
def is_image_in_visible_handout(context: ViewContext, image_uid: str) -> bool:
    return context.query_visible(Handout).filter(image__uid=image_uid).exists()


@register_image_reference(PlayedScene, "image__uid")
def is_image_in_visible_played_scene(context: ViewContext, image_uid: str) -> bool:
    return context.query_visible(PlayedScene).filter(image__uid=image_uid).exists()


@register_image_reference(PlayedHandout, "image__uid")
def is_image_in_visible_played_handout(context: ViewContext, image_uid: str) -> bool:
    return context.query_visible(PlayedHandout).filter(image__uid=image_uid).exists()


@register_image_preview(Scene)
def is_image_in_previewed_scene(context: ViewContext, image_uid: str) -> bool:
    """A GM who impersonates a seat previews a prepared scene as that seat will see it."""
    build_filter = context.viewer.build_visibility_filter
    scenes = Scene.objects.filter(build_filter("intended_audience"), campaign=context.snapshot.pk)
    handouts = Handout.objects.filter(build_filter(), scene__in=scenes)
    return any(rows.filter(image__uid=image_uid).exists() for rows in (scenes, handouts))
