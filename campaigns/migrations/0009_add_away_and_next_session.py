import campaigns.models.campaign
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0008_add_vocabulary'),
    ]

    operations = [
        migrations.AddField(
            model_name='seat',
            name='is_away',
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name='NextSession',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.generate_uid, max_length=10)),
                ('starts_at', models.DateTimeField()),
                ('time_zone', models.CharField(max_length=64)),
                ('remind_at', models.DateTimeField(blank=True, null=True)),
                ('sequence', models.PositiveIntegerField(default=0)),
                ('accepted', models.JSONField(blank=True, default=list)),
                ('declined', models.JSONField(blank=True, default=list)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('campaign', 'uid'), name='campaigns_nextsession_uid'), models.UniqueConstraint(fields=('campaign',), name='one_next_session')],
            },
        ),
    ]
