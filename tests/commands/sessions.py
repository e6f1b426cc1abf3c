from tests.commands import register_case


def create_ended_session(campaign):
    session_uid = campaign.gm.run_command("session.start").uid
    campaign.gm.run_command("session.end", session=session_uid, recap="We crossed the pass.")
    return session_uid


@register_case("session.start")
def arrange_start_second_session(campaign):
    create_ended_session(campaign)
    return campaign.gm, {}


@register_case("session.end")
def arrange_end_session(campaign):
    return campaign.gm, {
        "session": campaign.gm.run_command("session.start").uid,
        "recap": "We crossed.",
    }


@register_case("session.resume")
def arrange_resume_session(campaign):
    return campaign.gm, {"session": create_ended_session(campaign)}


@register_case("session.edit")
def arrange_edit_recap(campaign):
    session_uid = create_ended_session(campaign)
    campaign.gm.run_command("session.start")
    return campaign.gm, {"session": session_uid, "title": "The pass", "recap": "We turned back."}


@register_case("session.edit", hidden_from=("english", "french", "spectator"))
def arrange_edit_backstage_notes(campaign):
    return campaign.gm, {
        "session": create_ended_session(campaign),
        "backstage": "They suspect nothing.",
    }
