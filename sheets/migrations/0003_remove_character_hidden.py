"""Runs after `resolution.0005_derive_labels`, which reads the column."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("sheets", "0002_add_character_audience")]

    operations = [migrations.RemoveField("character", "hidden")]
