import django.db.models.deletion
import table.models
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('campaigns', '0008_add_vocabulary'),
    ]

    operations = [
        # On PostgreSQL, `regard restore` of release 0.1.0 drops only the tables of its own apps.
        migrations.RunSQL('DROP TABLE IF EXISTS "table_overlaylink"', migrations.RunSQL.noop),
        migrations.CreateModel(
            name='OverlayLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(default=table.models.generate_overlay_token, max_length=32, unique=True)),
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
        ),
    ]
