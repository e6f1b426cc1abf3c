from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("journal", "0003_backfill_page_images")]

    operations = [
        migrations.AddField(
            "page", "folder", models.CharField(blank=True, default="", max_length=400)
        ),
        migrations.AddField("page", "tags", models.JSONField(blank=True, default=list)),
        migrations.AddField("page", "aliases", models.JSONField(blank=True, default=list)),
        migrations.AddField("page", "gm_text", models.TextField(blank=True, default="")),
        migrations.AddField("pageversion", "gm_text", models.TextField(blank=True, default="")),
        migrations.AddField("pageversion", "is_comment_edit", models.BooleanField(default=False)),
        migrations.AddField(
            "pageimage", "audience", models.TextField(default="@table"), preserve_default=False
        ),
    ]
