import campaigns.models.campaign
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('campaigns', '0008_add_vocabulary'),
    ]

    operations = [
        # On PostgreSQL, `regard restore` of release 0.1.0 drops only the tables of its own apps.
        migrations.RunSQL(
            [
                f'DROP TABLE IF EXISTS "packs_{name}"'
                for name in ("charactertemplate", "packimport", "packupload")
            ],
            migrations.RunSQL.noop,
        ),
        migrations.CreateModel(
            name='CharacterTemplate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.generate_uid, max_length=10)),
                ('kind', models.CharField(choices=[('ready_made', 'Ready Made'), ('archetype', 'Archetype'), ('prompts', 'Prompts')], max_length=10)),
                ('summary', models.CharField(blank=True, max_length=500)),
                ('document', models.JSONField()),
                ('character', models.CharField(blank=True, max_length=10)),
                ('removed', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('campaign', 'uid'), name='packs_charactertemplate_uid')],
            },
        ),
        migrations.CreateModel(
            name='PackImport',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.generate_uid, max_length=10)),
                ('name', models.TextField()),
                ('row_changes', models.JSONField()),
                ('setting_changes', models.JSONField()),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('campaign', 'uid'), name='packs_packimport_uid')],
            },
        ),
        migrations.CreateModel(
            name='PackUpload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.generate_uid, max_length=10)),
                ('source', models.TextField()),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('campaign', 'uid'), name='packs_packupload_uid')],
            },
        ),
    ]
