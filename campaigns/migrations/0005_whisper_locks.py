import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def set_inherited_revisions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A vacant seat's earlier whispers may be those of a holder who is gone."""
    campaigns = apps.get_model("campaigns", "Campaign").objects.filter(
        pk=models.OuterRef("campaign")
    )
    seats = apps.get_model("campaigns", "Seat").objects.using(schema_editor.connection.alias)
    seats.update(inherited_revision=models.Subquery(campaigns.values("revision")))


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0004_expire_used_host_links"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="inherited_revision",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="WhisperLock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_notice_dismissed", models.BooleanField(default=False)),
                ("readers", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "seat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="whisper_locks",
                        to="campaigns.seat",
                    ),
                ),
                ("whispers", models.ManyToManyField(related_name="+", to="campaigns.event")),
            ],
        ),
        migrations.RunPython(set_inherited_revisions, migrations.RunPython.noop),
    ]
