from campaigns.commands import PLAYERS
from tests.commands import register_case
from tests.support.packs import (
    SMALL_PACK,
    build_pack_upload,
    get_first_template,
    import_pack_source,
)


def import_template(campaign, kind):
    import_pack_source(campaign.gm, SMALL_PACK)
    return get_first_template(campaign.gm, kind)


@register_case("pack.upload")
def arrange_upload_pack(campaign):
    return campaign.gm, {"file": build_pack_upload(SMALL_PACK)}


@register_case("pack.import")
def arrange_import_pack(campaign):
    gm, fields = arrange_upload_pack(campaign)
    return gm, {"upload": gm.run_command("pack.upload", **fields).uid}


@register_case("pack.undo")
def arrange_undo_import(campaign):
    return campaign.gm, {"pack_import": import_pack_source(campaign.gm, SMALL_PACK).uid}


@register_case("character.take", by=PLAYERS)
def arrange_take_ready_made_character(campaign):
    return campaign.english, {"template": import_template(campaign, "ready_made").uid}


@register_case("character.compose", by=PLAYERS)
def arrange_compose_character(campaign):
    template = import_template(campaign, "archetype")
    entry_id = template.sheet.truths[0].id
    entry_fields = {f"keep_{entry_id}": "on", f"wording_{entry_id}": "Owl eyes"}
    return campaign.english, {"template": template.uid, "name": "Kel", **entry_fields}


@register_case("template.remove")
def arrange_remove_template(campaign):
    return campaign.gm, {"template": import_template(campaign, "archetype").uid}


@register_case("template.restore")
def arrange_restore_template(campaign):
    gm, fields = arrange_remove_template(campaign)
    gm.run_command("template.remove", **fields)
    return gm, fields
