"""The mid-game state from which each sequence starts, built with the rules themselves."""

from tests.confidentiality.entities import PUBLICATION_KINDS, Page, Resolution, Scene


def seed_game(game, run_rule):
    """Play a published session, then start another with a limited and a prepared scene."""
    gm, english, french, _spectator = game.model.seats

    def run_rules(*commands):
        for command in commands:
            run_rule(command)

    def add_resolution(*, is_prepared=False):
        scene = game.model.list_entities(Scene)[-1]
        run_rule("resolution.start", scene=scene, is_prepared=is_prepared)
        resolution = game.model.list_entities(Resolution)[-1]
        for side in (0, 1, 0):
            run_rule("bet.add", resolution=resolution, side=side)
        return resolution

    run_rules("campaign.rename", "rules.set", "discord.save", "overlay.open", "session.start")
    for seat in game.model.seats:
        run_rule("notifications.choose", seat=seat, level="everything")
        run_rule("discord.set_user", seat=seat)
    for seat in (english, french, gm):
        run_rule("character.import", seat=seat)
    run_rule("page.create", seat=gm, readers="table", is_index=True)
    for seat, readers in ((gm, "gm"), (english, "author"), (french, "table")):
        run_rule("page.create", seat=seat, readers=readers)
    for page in game.model.list_entities(Page)[1:]:
        run_rule("pin.add", target=page)
        run_rule("page.set_date", subject=page)

    run_rule("scene.create", seats=[], is_live=True)
    for is_world in (False, True):
        run_rule("scene_truth.add", is_hidden=True, is_world=is_world)
    run_rules("scene.note", "handout.add", "handout.reveal", "handout.add", "cast.add")
    for voice in ("narration", "character", "aside", "whisper"):
        run_rule("post.write", voice=voice)
    add_resolution()
    run_rules("roll.throw", "roll.reveal", "roll.finish", "consequence.write", "resolution.settle")
    run_rule("session.end")
    for entity_class in PUBLICATION_KINDS:
        run_rule("publishing.choose_all", entity_class=entity_class)
    run_rules("publishing.open", "session.start")

    run_rule("scene.create", seats=[], is_live=False)
    add_resolution(is_prepared=True)
    run_rule("scene.create", seats=[english], is_live=True)
    resolution = add_resolution()
    # A mystic has a choice to make only if several opposing contributions show a 6.
    for side, prism in ((0, "mysticism"), (1, "standard"), (1, "standard")):
        run_rule("contribution.add", resolution=resolution, side=side)
        run_rule("contribution.set_up", contribution=game.subject, prism=prism)
