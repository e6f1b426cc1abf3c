"""Only the model state changes: the tables now belong to `notifications` and `rulesets`."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0001_initial"),
        ("resolution", "0001_initial"),
        ("rulesets", "0001_initial"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel("Dispatch"),
                migrations.DeleteModel("Webhook"),
                migrations.DeleteModel("OwnPrism"),
                migrations.DeleteModel("TableRules"),
            ]
        )
    ]
