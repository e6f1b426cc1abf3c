import campaigns.models.campaign
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('campaigns', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Character',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('shared', models.BooleanField(default=False)),
                ('hidden', models.BooleanField(default=False)),
                ('retired', models.BooleanField(default=False)),
                ('name', models.CharField(max_length=120)),
                ('portrait', models.CharField(blank=True, max_length=10)),
                ('worldview', models.JSONField(blank=True, default=dict)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('players', models.ManyToManyField(blank=True, related_name='+', to='campaigns.seat')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='SheetVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('document', models.JSONField()),
                ('name', models.CharField(max_length=120)),
                ('portrait', models.CharField(blank=True, max_length=10)),
                ('touched', models.JSONField(blank=True, default=dict)),
                ('audience', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('revision', models.PositiveBigIntegerField()),
                ('cause', models.CharField(choices=[('creation', 'Created'), ('edit', 'Edited'), ('import', 'Imported'), ('copy', 'Copied from another sheet'), ('restore', 'Restored'), ('showing', 'Shown'), ('resolution', 'Changed by a resolution'), ('bet', 'Revealed by a Bet')], max_length=10)),
                ('resolution', models.CharField(blank=True, max_length=10)),
                ('focus', models.TextField(blank=True)),
                ('scene_title', models.TextField(blank=True)),
                ('resolution_audience', models.TextField(blank=True)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='sheets.character')),
                ('seat', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaigns.seat')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddConstraint(
            model_name='character',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='sheets_character_uid'),
        ),
        migrations.AddIndex(
            model_name='sheetversion',
            index=models.Index(fields=['character', 'id'], name='version_order'),
        ),
        migrations.AddIndex(
            model_name='sheetversion',
            index=models.Index(fields=['campaign', 'id'], name='version_news'),
        ),
        migrations.AddIndex(
            model_name='sheetversion',
            index=models.Index(fields=['character', 'cause'], name='version_cause'),
        ),
        migrations.AddIndex(
            model_name='sheetversion',
            index=models.Index(fields=['campaign', 'portrait'], name='version_portrait'),
        ),
        migrations.AddConstraint(
            model_name='sheetversion',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='sheets_sheetversion_uid'),
        ),
    ]
