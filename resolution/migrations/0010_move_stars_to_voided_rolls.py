from django.db import migrations


def move_stars_to_voided_rolls(apps, schema_editor):
    """Move each star whose Bet has been in a verdict only in voided rolls to the last of them."""
    bets = apps.get_model("resolution", "Bet").objects.using(schema_editor.connection.alias)
    rolls = apps.get_model("resolution", "Roll").objects.using(schema_editor.connection.alias)
    for bet in bets.filter(mattered=True):
        candidates = [
            (roll, rolled_bet)
            for roll in rolls.filter(resolution=bet.resolution_id).order_by("pk")
            if has_step(roll, "judged")
            for rolled_bets in roll.bets.values()
            for rolled_bet in rolled_bets
            if rolled_bet["uid"] == bet.uid
        ]
        if candidates and all(has_step(roll, "voided") for roll, _rolled_bet in candidates):
            roll, rolled_bet = candidates[-1]
            rolled_bet["mattered"] = True
            rolls.filter(pk=roll.pk).update(bets=roll.bets)
            bets.filter(pk=bet.pk).update(mattered=False)


def has_step(roll, kind):
    return any(step["kind"] == kind for step in roll.state["steps"])


class Migration(migrations.Migration):
    dependencies = [("resolution", "0009_add_played_versions")]

    operations = [migrations.RunPython(move_stars_to_voided_rolls, migrations.RunPython.noop)]
