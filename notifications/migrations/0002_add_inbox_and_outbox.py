"""Adds the inbox and Web Push, and moves queued Discord messages to the shared outbox."""

import campaigns.models.campaign
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

NEW_TABLES = [
    "notifications_destinationlock",
    "notifications_notification",
    "notifications_outboxmessage",
    "notifications_pushsubscription",
    "notifications_scancursor",
    "notifications_seatpreference",
    "notifications_vapidkey",
]

COPY_DISCORD_MESSAGES = """
    INSERT INTO "notifications_outboxmessage"
        (channel, destination, campaign_id, kind, params, created_at, due_at, attempts)
    SELECT 'discord', CAST(webhook.id AS TEXT), webhook.campaign_id,
        kind, params, created_at, due_at, attempts
    FROM "resolution_dispatch" AS message
    JOIN "resolution_webhook" AS webhook ON webhook.id = message.webhook_id
    ORDER BY message.id
"""


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0003_index_existing_sessions'),
        ('campaigns', '0007_add_quotes'),
        ('notifications', '0001_initial'),
        ('resolution', '0002_move_models_to_feature_apps'),
    ]

    operations = [
        # On PostgreSQL, `regard restore` of release 0.1.0 drops only the tables of its own apps.
        migrations.RunSQL([f'DROP TABLE IF EXISTS "{table}"' for table in NEW_TABLES]),
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel('OutboxMessage')]),
        migrations.CreateModel(
            name='ScanCursor',
            fields=[
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='scan_cursor', serialize=False, to='campaigns.campaign')),
                ('revision', models.PositiveBigIntegerField()),
                ('scanned_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='SeatPreference',
            fields=[
                ('seat', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='campaigns.seat')),
                ('level', models.CharField(choices=[('everything', 'Everything'), ('concerns', 'What concerns me'), ('nothing', 'Nothing')], max_length=10)),
            ],
        ),
        migrations.CreateModel(
            name='VapidKey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('private_key_pem', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='DestinationLock',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('channel', models.CharField(max_length=20)),
                ('destination', models.CharField(max_length=60)),
                ('expires_at', models.DateTimeField()),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('channel', 'destination'), name='destination_lock')],
            },
        ),
        migrations.CreateModel(
            name='PushSubscription',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('endpoint', models.CharField(max_length=2000, unique=True)),
                ('p256dh', models.CharField(max_length=100)),
                ('auth', models.CharField(max_length=30)),
                ('language', models.CharField(max_length=10)),
                ('device', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.device')),
            ],
        ),
        migrations.CreateModel(
            name='Notification',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.generate_uid, max_length=10)),
                ('reason', models.CharField(max_length=40)),
                ('subject', models.CharField(blank=True, max_length=10)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('is_read', models.BooleanField(default=False)),
                ('seat', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.seat')),
            ],
            options={
                'indexes': [models.Index(fields=['seat', 'is_read'], name='notification_unread')],
                'constraints': [models.UniqueConstraint(fields=('seat', 'reason', 'subject'), name='notification_once')],
            },
        ),
        migrations.CreateModel(
            name='OutboxMessage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('channel', models.CharField(max_length=20)),
                ('destination', models.CharField(max_length=60)),
                ('kind', models.CharField(max_length=40)),
                ('params', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('campaign', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
            options={
                'indexes': [models.Index(fields=['channel', 'destination'], name='outbox_destination')],
            },
        ),
        migrations.RunSQL([COPY_DISCORD_MESSAGES, 'DROP TABLE "resolution_dispatch"']),
    ]
