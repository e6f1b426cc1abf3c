from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("sheets", "0001_initial")]

    operations = [
        migrations.AddField(
            "character", "audience", models.TextField(default="@gm"), preserve_default=False
        ),
    ]
