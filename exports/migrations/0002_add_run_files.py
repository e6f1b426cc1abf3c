from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("exports", "0001_initial")]

    operations = [
        migrations.AddField("importrun", "files", models.JSONField(blank=True, default=dict))
    ]
