"""The rule for copying a scene."""

from tests.confidentiality import storage
from tests.confidentiality.entities import (
    Bet,
    CastMember,
    Contribution,
    Handout,
    Resolution,
    Scene,
    SceneTruth,
)
from tests.confidentiality.labels import GM_ONLY
from tests.confidentiality.rules import register_rule
from tests.confidentiality.rules.scenes import add_scene


@register_rule("scene.copy", weight=0.4)
def copy_scene(game):
    """The copy is prepared, with its secrets, cast and handouts hidden again."""
    original = game.choose_subject(Scene)
    uid = game.send_command(game.gm, scene=original.uid)["uid"]
    scene = add_scene(game, uid, audience=original.audience).copy_texts(original)
    scene.notes.copy_texts(original.notes)
    copies = {}

    def copy_children(entity_class, parent, new_parent, build_fields, **attributes):
        relation = "scene__uid" if new_parent is scene else "resolution__uid"
        model_name = f"resolution.{entity_class.__name__}"
        copied_uids = storage.list_uids(game, model_name, **{relation: new_parent.uid})
        original_uids = storage.list_uids(game, model_name, **{relation: parent.uid})
        children = game.model.list_entities(entity_class, parent=parent, **attributes)
        children.sort(key=lambda child: original_uids.index(child.uid))
        for child, child_uid in zip(children, copied_uids, strict=True):
            copy = entity_class(uid=child_uid, parent=new_parent, **build_fields(child))
            copies[child] = game.model.add_entity(copy).copy_texts(child)
        return children

    def build_truth_fields(truth):
        audience = GM_ONLY if truth.was_revealed else truth.audience
        return {"audience": audience, "is_frame_factor": truth.is_frame_factor}

    def build_member_fields(member):
        return {"audience": GM_ONLY, "character": member.character}

    def build_hidden_fields(_entity):
        return {"audience": GM_ONLY}

    def build_contribution_fields(contribution):
        return {"quotes": contribution.quotes, "character": contribution.character}

    def build_bet_fields(bet):
        source = copies.get(bet.source, bet.source)
        return {"quotes": bet.quotes, "author": bet.author, "source": source}

    copy_children(SceneTruth, original, scene, build_truth_fields)
    copy_children(Handout, original, scene, build_hidden_fields)
    copy_children(CastMember, original, scene, build_member_fields)
    for each in copy_children(Resolution, original, scene, build_hidden_fields, state="prepared"):
        copy_children(Contribution, each, copies[each], build_contribution_fields)
        copy_children(Bet, each, copies[each], build_bet_fields)
