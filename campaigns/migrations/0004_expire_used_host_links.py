from django.db import migrations
from django.db.models import Exists, OuterRef
from django.utils import timezone


def expire_used_host_links(apps, schema_editor):
    """Release 0.1.0 did not record which link was used, so any later claim of its seat counts."""
    later_claims = apps.get_model("campaigns", "Event").objects.filter(
        kind__in=["seat.claimed", "seat.device_added"],
        seat=OuterRef("seat"),
        created_at__gte=OuterRef("created_at"),
    )
    now = timezone.now()
    apps.get_model("campaigns", "SeatLink").objects.filter(
        Exists(later_claims), issuer=None, expires_at__gt=now
    ).update(expires_at=now)


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0003_seat_sign_out")]

    operations = [migrations.RunPython(expire_used_host_links, migrations.RunPython.noop)]
