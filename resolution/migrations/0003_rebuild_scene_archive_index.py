"""Recreates a partial index, so that its condition matches the SQL of today's queries.

Release 0.1.0 created it with `WHERE "archived"`. Django 6.1 writes `"archived" = 1` on SQLite,
whose planner uses a partial index only if the query repeats its condition.
"""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("resolution", "0002_move_models_to_feature_apps")]

    operations = [
        migrations.RemoveIndex(model_name="scene", name="scene_archive"),
        migrations.AddIndex(
            model_name="scene",
            index=models.Index(
                condition=models.Q(archived=True), fields=["campaign", "id"], name="scene_archive"
            ),
        ),
    ]
