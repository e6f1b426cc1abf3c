"""Stores in each campaign the vocabulary that its preset implied."""

from django.db import migrations

from rulesets.packs.shipped import get_presets


def copy_preset_vocabulary(apps, schema_editor):
    campaigns = apps.get_model("campaigns", "Campaign").objects
    for key, preset in get_presets().items():
        campaigns.filter(game=key).update(vocabulary=preset.vocabulary.serialize_terms())


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0008_add_vocabulary"), ("rulesets", "0003_add_random_table")]

    operations = [migrations.RunPython(copy_preset_vocabulary, migrations.RunPython.noop)]
