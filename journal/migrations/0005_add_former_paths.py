from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("journal", "0004_add_folders_and_comments")]

    operations = [
        migrations.AddField("page", "former_paths", models.JSONField(blank=True, default=list))
    ]
