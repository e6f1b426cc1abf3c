from resolution.models import Scene
from tests.commands import NON_GM_SEATS, register_case, register_live_pages, register_urls
from tests.support.scenes import (
    add_cast_member,
    add_handout,
    add_scene_truth,
    build_image_upload,
    create_private_scene,
    create_scene,
)

SEATS_OUTSIDE_SCENE = ("french", "spectator")


def list_scene_uids(campaign):
    rows = Scene.objects.filter(campaign__uid=campaign.uid).order_by("pk")
    return rows.values_list("uid", flat=True)


@register_live_pages
def list_desk_pages(campaign):
    return [("desk", {}), *(("scene", {"scene": uid}) for uid in list_scene_uids(campaign))]


@register_urls
def list_scene_urls(campaign):
    return [
        campaign.build_url("desk"),
        *(campaign.build_url("scene", uid) for uid in list_scene_uids(campaign)),
    ]


@register_case("scene.create", hidden_from=NON_GM_SEATS)
def arrange_create_prepared_scene(campaign):
    return campaign.gm, {
        "title": "The toll bridge",
        "truths": "Fog\nRot",
        "frame_factors": "No boat",
    }


@register_case("scene.create", hidden_from=SEATS_OUTSIDE_SCENE)
def arrange_create_limited_live_scene(campaign):
    assert campaign.scene_uid
    return campaign.gm, {"title": "The cellar", "seats": [campaign.english.seat_uid], "live": "on"}


@register_case("scene.open")
def arrange_open_scene(campaign):
    assert campaign.scene_uid
    return campaign.gm, {"scene": create_scene(campaign, truths="Fog")}


@register_case("scene.close")
def arrange_close_scene(campaign):
    return campaign.gm, {"scene": campaign.scene_uid}


@register_case("scene.close", hidden_from=SEATS_OUTSIDE_SCENE)
def arrange_close_limited_scene(campaign):
    assert campaign.scene_uid
    return campaign.gm, {"scene": create_private_scene(campaign, campaign.english)}


@register_case("scene.hide")
def arrange_hide_scene(campaign):
    return campaign.gm, {"scene": create_scene(campaign, live="on")}


@register_case("scene.unhide")
def arrange_unhide_scene(campaign):
    scene_uid = create_scene(campaign, live="on")
    return campaign.gm, campaign.gm.run_command("scene.hide", scene=scene_uid).undo[1]


@register_case("scene.update_past")
def arrange_update_past_sessions(campaign):
    session_uid = campaign.gm.run_command("session.start").uid
    scene_uid = create_scene(campaign, live="on")
    campaign.gm.run_command("session.end", session=session_uid)
    campaign.gm.run_command("scene.edit", scene=scene_uid, title="The ford")
    return campaign.gm, {"scene": scene_uid}


@register_case("scene.limit")
def arrange_limit_scene(campaign):
    return campaign.gm, {"scene": campaign.scene_uid, "seats": [campaign.french.seat_uid]}


@register_case("scene.edit")
def arrange_edit_scene(campaign):
    return campaign.gm, {
        "scene": campaign.scene_uid,
        "title": "The col",
        "image": build_image_upload(),
    }


@register_case("scene.edit", hidden_from=NON_GM_SEATS)
def arrange_edit_prepared_scene(campaign):
    return campaign.gm, {
        "scene": create_scene(campaign),
        "title": "The ford",
        "description": "*Cold.*",
    }


@register_case("scene.note", hidden_from=NON_GM_SEATS)
def arrange_edit_scene_notes(campaign):
    return campaign.gm, {"scene": campaign.scene_uid, "notes": "A trap", "forces": "The riders"}


@register_case("scene.set")
def arrange_set_moon(campaign):
    return campaign.gm, {"scene": campaign.scene_uid, "moon": "full"}


@register_case("scene.move", hidden_from=NON_GM_SEATS)
def arrange_move_scene(campaign):
    return campaign.gm, {
        "before": create_scene(campaign, "First"),
        "scene": create_scene(campaign, "Second"),
    }


@register_case("scene.copy", hidden_from=NON_GM_SEATS)
def arrange_copy_scene(campaign):
    add_scene_truth(campaign, campaign.scene_uid)
    add_handout(campaign, campaign.scene_uid)
    return campaign.gm, {"scene": campaign.scene_uid}


@register_case("scene.file", hidden_from=NON_GM_SEATS)
def arrange_assign_scene_to_session(campaign):
    return campaign.gm, {
        "scene": create_scene(campaign),
        "session": campaign.gm.run_command("session.start").uid,
    }


@register_case("scene.archive", hidden_from=NON_GM_SEATS)
def arrange_archive_scene(campaign):
    campaign.gm.run_command("scene.close", scene=campaign.scene_uid)
    return campaign.gm, {"scene": campaign.scene_uid}


@register_case("scene.restore", hidden_from=NON_GM_SEATS)
def arrange_restore_scene(campaign):
    campaign.gm.run_command("scene.archive", scene=(scene_uid := create_scene(campaign)))
    return campaign.gm, {"scene": scene_uid}


@register_case("scene_truth.add")
def arrange_add_truths(campaign):
    return campaign.gm, {"scene": campaign.scene_uid, "wording": "Driving rain\nRiders behind"}


@register_case("scene_truth.add", hidden_from=NON_GM_SEATS)
def arrange_add_hidden_world_truth(campaign):
    return campaign.gm, {"wording": "The king is dead", "hidden": "on", "frame_factor": "on"}


@register_case("scene_truth.edit", hidden_from=NON_GM_SEATS)
def arrange_edit_hidden_truth(campaign):
    return campaign.gm, {
        "truth": add_scene_truth(campaign, campaign.scene_uid, hidden="on"),
        "wording": "Paid twice",
    }


@register_case("scene_truth.reveal")
def arrange_reveal_truth(campaign):
    return campaign.gm, {"truth": add_scene_truth(campaign, campaign.scene_uid, hidden="on")}


@register_case("scene_truth.reveal", hidden_from=SEATS_OUTSIDE_SCENE)
def arrange_reveal_truth_in_limited_scene(campaign):
    return campaign.gm, {
        "truth": add_scene_truth(
            campaign, create_private_scene(campaign, campaign.english), hidden="on"
        )
    }


@register_case("scene_truth.hide")
def arrange_hide_truth(campaign):
    campaign.gm.run_command(
        "scene_truth.reveal",
        truth=(truth_uid := add_scene_truth(campaign, campaign.scene_uid, hidden="on")),
    )
    return campaign.gm, {"truth": truth_uid}


@register_case("scene_truth.remove")
def arrange_remove_truth(campaign):
    return campaign.gm, {"truth": add_scene_truth(campaign, campaign.scene_uid)}


@register_case("scene_truth.restore")
def arrange_restore_truth(campaign):
    return campaign.gm, campaign.gm.run_command(
        "scene_truth.remove", truth=add_scene_truth(campaign, campaign.scene_uid)
    ).undo[1]


@register_case("handout.add", hidden_from=NON_GM_SEATS)
def arrange_add_handout_with_image(campaign):
    return campaign.gm, {
        "scene": campaign.scene_uid,
        "title": "A map",
        "image": build_image_upload(),
    }


@register_case("handout.edit", hidden_from=NON_GM_SEATS)
def arrange_edit_handout(campaign):
    return campaign.gm, {
        "handout": add_handout(campaign, campaign.scene_uid),
        "title": "Note",
        "text": "Run.",
    }


@register_case("handout.reveal")
def arrange_reveal_handout(campaign):
    return campaign.gm, {
        "handout": add_handout(campaign, campaign.scene_uid, image=build_image_upload())
    }


@register_case("handout.hide")
def arrange_hide_handout(campaign):
    campaign.gm.run_command(
        "handout.reveal", handout=(handout_uid := add_handout(campaign, campaign.scene_uid))
    )
    return campaign.gm, {"handout": handout_uid}


@register_case("handout.remove", hidden_from=NON_GM_SEATS)
def arrange_remove_handout(campaign):
    return campaign.gm, {"handout": add_handout(campaign, campaign.scene_uid)}


@register_case("cast.add", hidden_from=NON_GM_SEATS)
def arrange_add_new_cast_member(campaign):
    return campaign.gm, {"scene": campaign.scene_uid, "name": "The toll keeper"}


@register_case("cast.reveal")
def arrange_reveal_member(campaign):
    return campaign.gm, {"member": add_cast_member(campaign, campaign.scene_uid)}


@register_case("cast.reveal", hidden_from=SEATS_OUTSIDE_SCENE)
def arrange_reveal_member_in_limited_scene(campaign):
    return campaign.gm, {
        "member": add_cast_member(campaign, create_private_scene(campaign, campaign.english))
    }


@register_case("cast.reveal", hidden_from=NON_GM_SEATS)
def arrange_reveal_member_in_prepared_scene(campaign):
    return campaign.gm, {"member": add_cast_member(campaign, create_scene(campaign))}


@register_case("cast.hide")
def arrange_hide_member(campaign):
    campaign.gm.run_command(
        "cast.reveal", member=(member_uid := add_cast_member(campaign, campaign.scene_uid))
    )
    return campaign.gm, {"member": member_uid}


@register_case("cast.remove", hidden_from=NON_GM_SEATS)
def arrange_remove_member(campaign):
    return campaign.gm, {"member": add_cast_member(campaign, campaign.scene_uid)}


@register_case("cast.restore", hidden_from=NON_GM_SEATS)
def arrange_restore_cast_member(campaign):
    member_uid = add_cast_member(campaign, campaign.scene_uid)
    campaign.gm.run_command("cast.remove", member=member_uid)
    return campaign.gm, {"member": member_uid}
