from api.selectors.pagination import ListParams, build_listing, select_page_rows
from api.selectors.resources import Listing, OptionalUid, Resource, copy_fields
from campaigns.access import ViewContext
from resolution import models
from resolution.choices import SceneState
from resolution.data.scenes import SceneNotes
from resolution.selectors import scene_contents
from resolution.selectors.scene_truths import list_visible_scene_truths
from resolution.selectors.scenes import get_scene


class Scene(Resource):
    uid: str
    title: str
    state: SceneState


class SceneTruth(Resource):
    uid: str
    wording: str
    frame_factor: bool
    hidden: bool


class CastMember(Resource):
    uid: str
    name: str
    character: OptionalUid
    """Null if the seat cannot view its sheet."""
    hidden: bool


class Handout(Resource):
    uid: str
    title: str
    text: str
    hidden: bool


class SceneDetail(Scene):
    description: str
    truths: list[SceneTruth]
    cast: list[CastMember]
    handouts: list[Handout]
    notes: SceneNotes | None
    """Null unless the seat is a GM."""


def list_scenes(
    context: ViewContext, params: ListParams, state: SceneState | None
) -> Listing[Scene]:
    scenes = context.query_visible(models.Scene).only(*Scene.model_fields)
    rows = select_page_rows(context, scenes.filter(state=state) if state else scenes, params)
    items = [Scene.model_validate(row) for row in rows]
    return build_listing(context, models.Scene, items, params.limit)


def read_scene(context: ViewContext, uid: str) -> SceneDetail:
    scene = get_scene(context, uid)
    return copy_fields(
        SceneDetail,
        scene,
        description=scene_contents.get_scene_details(context, scene).description,
        truths=list_visible_scene_truths(context, uid),
        cast=scene_contents.list_visible_cast_members(context, scene),
        handouts=scene_contents.list_visible_handouts(context, scene),
        notes=scene_contents.find_scene_notes(context, scene),
    )
