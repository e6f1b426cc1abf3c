"""Takes over tables that `resolution` created. Only the model state changes."""

import django.db.models.deletion
from django.db import migrations, models

import campaigns.models.campaign
import rulesets.choices


class Migration(migrations.Migration):
    dependencies = [("resolution", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="TableRules",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        (
                            "worldviews",
                            models.JSONField(
                                blank=True,
                                default=rulesets.choices.list_optional_worldviews,
                            ),
                        ),
                        ("influences", models.BooleanField(default=True)),
                        (
                            "ties",
                            models.CharField(
                                choices=[
                                    ("escalate", "Status quo, or escalation"),
                                    ("status_quo", "Always Status quo"),
                                    ("left", "The left outcome wins"),
                                    ("right", "The right outcome wins"),
                                ],
                                default="escalate",
                                max_length=10,
                            ),
                        ),
                        ("dominance", models.BooleanField(default=True)),
                        ("embodied_bets", models.BooleanField(default=False)),
                        ("reveal_at_once", models.BooleanField(default=False)),
                        ("real_dice", models.BooleanField(default=True)),
                        ("players_see_odds", models.BooleanField(default=False)),
                        ("gm_writes_directly", models.BooleanField(default=False)),
                        ("fate_gauge", models.BooleanField(default=False)),
                        ("gauge", models.IntegerField(default=0)),
                        (
                            "campaign",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="campaigns.campaign",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "resolution_tablerules",
                    },
                ),
                migrations.CreateModel(
                    name="CustomPrism",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        (
                            "uid",
                            models.CharField(
                                default=campaigns.models.campaign.generate_uid, max_length=10
                            ),
                        ),
                        ("name", models.CharField(max_length=60)),
                        ("parts", models.JSONField()),
                        ("removed", models.BooleanField(default=False)),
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
                        "db_table": "resolution_ownprism",
                        "abstract": False,
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("campaign", "uid"), name="resolution_ownprism_uid"
                            )
                        ],
                    },
                ),
            ]
        )
    ]
