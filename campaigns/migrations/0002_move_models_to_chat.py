"""Only the model state changes: the tables now belong to `chat`."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0001_initial"), ("chat", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel("Bookmark"),
                migrations.DeleteModel("Pause"),
            ]
        )
    ]
