from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0011_add_seat_request")]

    operations = [
        migrations.AddField(
            model_name="seatrequest",
            name="username",
            field=models.TextField(blank=True, default=""),
        ),
    ]
