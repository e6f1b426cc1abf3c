"""Takes over tables that `archive` created. Only the model state changes."""

import campaigns.models.campaign
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("archive", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Page",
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
                        ("title", models.CharField(max_length=120)),
                        ("text", models.TextField(blank=True)),
                        ("audience", models.TextField(default="@table")),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("deleted_at", models.DateTimeField(blank=True, null=True)),
                        (
                            "author",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.RESTRICT,
                                related_name="+",
                                to="campaigns.seat",
                            ),
                        ),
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
                        "db_table": "archive_page",
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="PageVersion",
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
                        ("title", models.CharField(max_length=120)),
                        ("text", models.TextField(blank=True)),
                        ("audience", models.TextField()),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                        (
                            "campaign",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="campaigns.campaign",
                            ),
                        ),
                        (
                            "page",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="versions",
                                to="journal.page",
                            ),
                        ),
                        (
                            "seat",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.RESTRICT,
                                related_name="+",
                                to="campaigns.seat",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "archive_pageversion",
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="PageImage",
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
                        (
                            "campaign",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="campaigns.campaign",
                            ),
                        ),
                        (
                            "image",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.RESTRICT,
                                related_name="+",
                                to="campaigns.image",
                            ),
                        ),
                        (
                            "version",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="images",
                                to="journal.pageversion",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "archive_pageimage",
                        "abstract": False,
                    },
                ),
                migrations.AddIndex(
                    model_name="page",
                    index=models.Index(
                        fields=[
                            "campaign",
                            "deleted_at",
                            "updated_at",
                            "id",
                            "audience",
                            "title",
                            "uid",
                        ],
                        name="page_listing",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="page",
                    constraint=models.UniqueConstraint(
                        fields=("campaign", "uid"), name="archive_page_uid"
                    ),
                ),
                migrations.AddIndex(
                    model_name="pageversion",
                    index=models.Index(fields=["campaign", "id"], name="page_version_order"),
                ),
                migrations.AddConstraint(
                    model_name="pageversion",
                    constraint=models.UniqueConstraint(
                        fields=("campaign", "uid"), name="archive_pageversion_uid"
                    ),
                ),
                migrations.AddConstraint(
                    model_name="pageimage",
                    constraint=models.UniqueConstraint(
                        fields=("campaign", "uid"), name="archive_pageimage_uid"
                    ),
                ),
            ]
        )
    ]
