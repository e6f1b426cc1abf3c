from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0009_add_away_and_next_session"),
    ]

    operations = [
        migrations.AddField(
            model_name="playsession",
            name="audience",
            field=models.TextField(default="@table"),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="playsession",
            name="is_imported",
            field=models.BooleanField(default=False),
        ),
    ]
