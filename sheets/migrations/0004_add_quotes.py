from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sheets", "0003_remove_character_hidden"),
    ]

    operations = [
        migrations.AddField(
            model_name="sheetversion",
            name="quotes",
            field=models.JSONField(blank=True, default=list),
        ),
    ]
