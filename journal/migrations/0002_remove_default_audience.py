from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("journal", "0001_initial")]

    operations = [migrations.AlterField("page", "audience", models.TextField())]
