import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [("campaigns", "0001_initial")]

    operations = [
        # On PostgreSQL, `regard restore` of release 0.1.0 drops only the tables of its own apps.
        # The index is derived data, and is rebuilt at start.
        migrations.RunSQL(
            ['DROP TABLE IF EXISTS "search_indexentry"', 'DROP TABLE IF EXISTS "search_indexversion"'],
            migrations.RunSQL.noop,
        ),
        migrations.CreateModel(
            name="IndexVersion",
            fields=[("number", models.PositiveIntegerField(primary_key=True, serialize=False))],
        ),
        migrations.CreateModel(
            name="IndexEntry",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("terms", models.TextField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["campaign", "id"], name="search_entry_order")]
            },
        ),
    ]
