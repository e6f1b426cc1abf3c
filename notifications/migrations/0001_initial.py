"""Takes over tables that `resolution` created. Only the model state changes."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("resolution", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Webhook",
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
                        ("address", models.CharField(max_length=500)),
                        ("language", models.CharField(max_length=10)),
                        ("results", models.BooleanField(default=True)),
                        ("scenes", models.BooleanField(default=True)),
                        ("waits", models.BooleanField(default=True)),
                        (
                            "trouble",
                            models.CharField(
                                blank=True,
                                choices=[
                                    (
                                        "unreachable",
                                        "Discord cannot be reached. Messages are kept and retried.",
                                    ),
                                    ("refused", "Discord refused the last message."),
                                    (
                                        "gone",
                                        "This address no longer works. Nothing is sent until you give another.",
                                    ),
                                ],
                                max_length=12,
                            ),
                        ),
                        ("awaited", models.JSONField(blank=True, default=list)),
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
                        "db_table": "resolution_webhook",
                    },
                ),
                migrations.CreateModel(
                    name="OutboxMessage",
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
                        ("kind", models.CharField(max_length=40)),
                        ("params", models.JSONField(default=dict)),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("attempts", models.PositiveIntegerField(default=0)),
                        (
                            "webhook",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="notifications.webhook",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "resolution_dispatch",
                    },
                ),
            ]
        )
    ]
