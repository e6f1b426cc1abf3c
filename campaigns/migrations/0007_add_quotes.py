from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0006_add_event_parent"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="quotes",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="event",
            name="shown_to",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="playsession",
            name="quotes",
            field=models.JSONField(blank=True, default=list),
        ),
    ]
