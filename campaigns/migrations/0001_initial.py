import campaigns.models.campaign
import campaigns.models.images
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Seat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('name', models.CharField(max_length=60)),
                ('role', models.CharField(choices=[('gm', 'GM'), ('player', 'Player'), ('spectator', 'Spectator')], max_length=10)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('removed_at', models.DateTimeField(blank=True, null=True)),
                ('holders', models.ManyToManyField(blank=True, related_name='seats', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Campaign',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10, unique=True)),
                ('name', models.CharField(max_length=120)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('game', models.CharField(blank=True, choices=[('regard', 'Regard standard'), ('glorantha', 'Glorantha Perspectives')], max_length=10)),
                ('starting_chapters', models.JSONField(default=list)),
                ('lines', models.TextField(blank=True)),
                ('veils', models.TextField(blank=True)),
                ('read_only', models.BooleanField(default=False)),
                ('deleted_at', models.DateTimeField(blank=True, null=True)),
                ('revision', models.PositiveBigIntegerField(default=0)),
                ('written', models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name='Bookmark',
            fields=[
                ('seat', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='campaigns.seat')),
                ('position', models.PositiveBigIntegerField()),
            ],
        ),
        migrations.AddField(
            model_name='seat',
            name='campaign',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign'),
        ),
        migrations.CreateModel(
            name='Image',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('file', models.FileField(upload_to=campaigns.models.images._path)),
                ('width', models.PositiveIntegerField()),
                ('height', models.PositiveIntegerField()),
                ('size', models.PositiveIntegerField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('seat', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaigns.seat')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Invite',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('expires_at', models.DateTimeField()),
                ('role', models.CharField(choices=[('gm', 'GM'), ('player', 'Player'), ('spectator', 'Spectator')], max_length=10)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Pause',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='PlaySession',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('number', models.PositiveIntegerField()),
                ('title', models.CharField(blank=True, max_length=120)),
                ('recap', models.TextField(blank=True)),
                ('backstage', models.TextField(blank=True)),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('ended_at', models.DateTimeField(blank=True, null=True)),
                ('ended_revision', models.PositiveBigIntegerField(blank=True, null=True)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('kind', models.CharField(max_length=40)),
                ('command', models.CharField(blank=True, max_length=40, null=True)),
                ('audience', models.TextField(blank=True)),
                ('scene', models.CharField(blank=True, max_length=10)),
                ('resolution', models.CharField(blank=True, max_length=10)),
                ('character', models.CharField(blank=True, max_length=10)),
                ('text', models.TextField(blank=True)),
                ('params', models.JSONField(blank=True, default=dict)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('edited_at', models.DateTimeField(blank=True, null=True)),
                ('revision', models.PositiveBigIntegerField()),
                ('touched', models.PositiveBigIntegerField()),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('seat', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaigns.seat')),
                ('session', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='events', to='campaigns.playsession')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='SeatLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('expires_at', models.DateTimeField()),
                ('issuer', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.seat')),
                ('seat', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.seat')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddConstraint(
            model_name='seat',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='campaigns_seat_uid'),
        ),
        migrations.AddConstraint(
            model_name='image',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='campaigns_image_uid'),
        ),
        migrations.AddConstraint(
            model_name='invite',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='campaigns_invite_uid'),
        ),
        migrations.AddConstraint(
            model_name='playsession',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='campaigns_playsession_uid'),
        ),
        migrations.AddConstraint(
            model_name='playsession',
            constraint=models.UniqueConstraint(fields=('campaign', 'number'), name='session_number'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['campaign', 'id'], name='event_order'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['campaign', 'touched'], name='event_touched'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['campaign', 'scene', 'id'], name='event_scene'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['campaign', 'resolution', 'id'], name='event_resolution'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['campaign', 'character', 'id'], name='event_character'),
        ),
        migrations.AddConstraint(
            model_name='event',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='campaigns_event_uid'),
        ),
        migrations.AddConstraint(
            model_name='event',
            constraint=models.UniqueConstraint(fields=('campaign', 'command'), name='event_command'),
        ),
    ]
