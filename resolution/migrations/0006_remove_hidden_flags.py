from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("resolution", "0005_derive_labels")]

    operations = [
        migrations.RemoveField("scenetruth", "hidden"),
        migrations.RemoveField("castmember", "hidden"),
        migrations.RemoveField("handout", "hidden"),
    ]
