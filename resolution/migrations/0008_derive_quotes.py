"""Gives the copied names and wordings of existing rows their sources."""

from typing import Any

from django.db import migrations

from resolution.quote_backfill import backfill_quotes


def derive_quotes(apps: Any, _schema_editor: Any) -> None:
    for campaign_id in apps.get_model("campaigns.Campaign").objects.values_list("pk", flat=True):
        backfill_quotes(apps, campaign_id)


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0007_add_quotes"),
        ("resolution", "0007_add_quotes"),
        ("sheets", "0004_add_quotes"),
    ]

    operations = [migrations.RunPython(derive_quotes, migrations.RunPython.noop)]
