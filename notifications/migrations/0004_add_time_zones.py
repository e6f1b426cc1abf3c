from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('notifications', '0003_add_discord_users_and_email'),
    ]

    operations = [
        migrations.AddField(
            model_name='emailaddress',
            name='time_zone',
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name='pushsubscription',
            name='time_zone',
            field=models.CharField(blank=True, max_length=64),
        ),
    ]
