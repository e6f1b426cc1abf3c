from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("resolution", "0003_rebuild_scene_archive_index")]

    operations = [
        migrations.AlterField("scene", "audience", models.TextField()),
        migrations.AddField(
            "scene", "intended_audience", models.TextField(default="@gm"), preserve_default=False
        ),
        migrations.AddField(
            "scenetruth", "audience", models.TextField(default="@gm"), preserve_default=False
        ),
        migrations.AddField(
            "castmember", "audience", models.TextField(default="@gm"), preserve_default=False
        ),
        migrations.AddField(
            "handout", "audience", models.TextField(default="@gm"), preserve_default=False
        ),
        migrations.AddField(
            "resolution", "audience", models.TextField(default="@gm"), preserve_default=False
        ),
        migrations.AddField("castmember", "removed", models.BooleanField(default=False)),
    ]
