from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0007_add_quotes")]

    operations = [
        migrations.AddField("campaign", "vocabulary", models.JSONField(blank=True, default=dict)),
        migrations.AlterField("campaign", "game", models.CharField(blank=True, max_length=40)),
    ]
