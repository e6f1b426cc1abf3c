from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("resolution", "0006_remove_hidden_flags"),
    ]

    operations = [
        migrations.AddField(
            model_name="bet",
            name="quotes",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="consequence",
            name="quotes",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="contribution",
            name="quotes",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="roll",
            name="quotes",
            field=models.JSONField(blank=True, default=list),
        ),
    ]
