import archive.models.publishing
import campaigns.models.campaign
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('campaigns', '0001_initial'),
        ('resolution', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='IndexMark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(max_length=20)),
                ('revision', models.BigIntegerField(default=0)),
                ('behind', models.BooleanField(default=True)),
                ('place', models.JSONField(default=list)),
                ('checksums', models.JSONField(default=list)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Ledger',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.BigIntegerField(default=-1)),
                ('counts', models.JSONField(default=dict)),
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Page',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('title', models.CharField(max_length=120)),
                ('text', models.TextField(blank=True)),
                ('audience', models.TextField(default='@table')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('updated_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('deleted_at', models.DateTimeField(blank=True, null=True)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaigns.seat')),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='PageVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('title', models.CharField(max_length=120)),
                ('text', models.TextField(blank=True)),
                ('audience', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('page', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='archive.page')),
                ('seat', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaigns.seat')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='PageImage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('image', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaigns.image')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='images', to='archive.pageversion')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Posting',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BinaryField()),
                ('rows', models.BinaryField()),
                ('mark', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='archive.indexmark')),
            ],
        ),
        migrations.CreateModel(
            name='PublicLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(default=archive.models.publishing.new_token, max_length=24, unique=True)),
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('audience', models.TextField()),
                ('session', models.PositiveIntegerField()),
                ('counts', models.JSONField(default=dict)),
                ('ledger', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tallies', to='archive.ledger')),
                ('resolution', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='resolution.resolution')),
            ],
        ),
        migrations.CreateModel(
            name='Chosen',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('kind', models.CharField(choices=[('session', 'Session'), ('sheet', 'Sheet'), ('page', 'Page')], max_length=10)),
                ('subject', models.CharField(max_length=10)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('campaign', 'uid'), name='archive_chosen_uid'), models.UniqueConstraint(fields=('campaign', 'kind', 'subject'), name='chosen_once')],
            },
        ),
        migrations.CreateModel(
            name='Correction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('text', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.event')),
                ('seat', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaigns.seat')),
            ],
            options={
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('campaign', 'uid'), name='archive_correction_uid')],
            },
        ),
        migrations.AddConstraint(
            model_name='indexmark',
            constraint=models.UniqueConstraint(fields=('campaign', 'source'), name='index_mark'),
        ),
        migrations.AddIndex(
            model_name='page',
            index=models.Index(fields=['campaign', 'deleted_at', 'updated_at', 'id', 'audience', 'title', 'uid'], name='page_listing'),
        ),
        migrations.AddConstraint(
            model_name='page',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='archive_page_uid'),
        ),
        migrations.AddIndex(
            model_name='pageversion',
            index=models.Index(fields=['campaign', 'id'], name='page_version_order'),
        ),
        migrations.AddConstraint(
            model_name='pageversion',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='archive_pageversion_uid'),
        ),
        migrations.AddConstraint(
            model_name='pageimage',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='archive_pageimage_uid'),
        ),
        migrations.AddConstraint(
            model_name='posting',
            constraint=models.UniqueConstraint(fields=('mark', 'key'), name='posting'),
        ),
    ]
