"""Statistics are totalled by audience, and settled resolutions now have their own."""

from typing import Any

from django.db import migrations


def delete_statistics(apps: Any, _schema_editor: Any) -> None:
    apps.get_model("archive.CampaignStatistics").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("archive", "0003_move_and_rename_models")]

    operations = [migrations.RunPython(delete_statistics, migrations.RunPython.noop)]
