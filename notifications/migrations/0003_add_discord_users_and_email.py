import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0009_add_away_and_next_session'),
        ('notifications', '0002_add_inbox_and_outbox'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        # On PostgreSQL, `regard restore` of release 0.1.0 drops only the tables of its own apps.
        migrations.RunSQL([
            'DROP TABLE IF EXISTS "notifications_discorduser"',
            'DROP TABLE IF EXISTS "notifications_emailaddress"',
        ]),
        migrations.CreateModel(
            name='DiscordUser',
            fields=[
                ('seat', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='campaigns.seat')),
                ('snowflake', models.CharField(max_length=20)),
            ],
        ),
        migrations.AddField(
            model_name='webhook',
            name='error_code',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name='webhook',
            name='trouble',
            field=models.CharField(blank=True, choices=[('unreachable', 'Discord cannot be reached. Messages are kept and retried.'), ('refused', 'Discord refused the last message.'), ('gone', 'This address no longer works. Nothing is sent until you give another.'), ('blocked', 'Discord is blocking this server. Messages are kept and retried.'), ('no_thread', 'That thread no longer exists. Give another thread or address.'), ('locked', 'That thread is locked. Unlock it, or give another thread.'), ('tag_needed', 'This forum requires a tag on each post. Create a post there, and give its link.')], max_length=12),
        ),
        migrations.CreateModel(
            name='EmailAddress',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('address', models.EmailField(max_length=254)),
                ('language', models.CharField(max_length=10)),
                ('is_confirmed', models.BooleanField(default=False)),
                ('was_rejected', models.BooleanField(default=False)),
                ('user', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
    ]
