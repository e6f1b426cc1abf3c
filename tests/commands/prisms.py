from tests.commands import register_case, register_live_pages

OMENS_PRISM_FIELDS = {"name": "Omens", "size": 8, "score_7": 1, "score_8": 2, "add_faces": [8]}


@register_live_pages
def list_prism_pages(campaign):
    return [("prisms", {})]


@register_case("prism.save")
def arrange_create_prism(campaign):
    return campaign.gm, OMENS_PRISM_FIELDS


@register_case("prism.save")
def arrange_edit_prism(campaign):
    return campaign.gm, OMENS_PRISM_FIELDS | {
        "prism": campaign.gm.run_command("prism.save", **OMENS_PRISM_FIELDS).uid,
        "divisor": 9,
    }


@register_case("prism.remove")
def arrange_remove_prism(campaign):
    return campaign.gm, {"prism": campaign.gm.run_command("prism.save", **OMENS_PRISM_FIELDS).uid}


@register_case("prism.restore")
def arrange_restore_prism(campaign):
    gm, fields = arrange_remove_prism(campaign)
    gm.run_command("prism.remove", **fields)
    return gm, fields
