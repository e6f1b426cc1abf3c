import campaigns.models.campaign
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0008_add_vocabulary'),
        ('journal', '0005_add_former_paths'),
    ]

    operations = [
        # On PostgreSQL, `regard restore` of release 0.1.0 drops only the tables of its own apps.
        migrations.RunSQL('DROP TABLE IF EXISTS "journal_mappin"', migrations.RunSQL.noop),
        migrations.RunSQL('DROP TABLE IF EXISTS "journal_worlddate"', migrations.RunSQL.noop),
        migrations.CreateModel(
            name='MapPin',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.generate_uid, max_length=10)),
                ('target', models.CharField(max_length=10)),
                ('x', models.PositiveSmallIntegerField()),
                ('y', models.PositiveSmallIntegerField()),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('image', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.image')),
                ('page', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='journal.page')),
            ],
            options={
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('campaign', 'uid'), name='journal_mappin_uid')],
            },
        ),
        migrations.CreateModel(
            name='WorldDate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.generate_uid, max_length=10)),
                ('text', models.CharField(max_length=80)),
                ('sort_key', models.CharField(blank=True, max_length=40)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('page', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='journal.page')),
                ('session', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.playsession')),
            ],
            options={
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('campaign', 'uid'), name='journal_worlddate_uid')],
            },
        ),
    ]
