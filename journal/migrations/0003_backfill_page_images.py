from django.apps.registry import Apps
from django.db import migrations

from journal.image_backfill import backfill_page_images


def backfill_all_campaigns(apps: Apps, _schema_editor: object) -> None:
    pages = apps.get_model("journal", "Page")._base_manager
    for campaign_id in set(pages.values_list("campaign", flat=True)):
        backfill_page_images(apps, campaign_id)


class Migration(migrations.Migration):
    dependencies = [("journal", "0002_remove_default_audience")]

    operations = [migrations.RunPython(backfill_all_campaigns, migrations.RunPython.noop)]
