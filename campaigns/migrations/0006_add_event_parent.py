from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0005_whisper_locks")]

    operations = [
        migrations.AddField("event", "parent", models.CharField(blank=True, max_length=30)),
        migrations.AddField("event", "logged_audience", models.TextField(blank=True)),
        migrations.AddIndex(
            "event", models.Index(fields=["campaign", "parent"], name="event_parent")
        ),
    ]
