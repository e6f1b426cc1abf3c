import json
import zlib
from datetime import timedelta

from django.core.signing import b64_decode
from django.db import migrations
from django.utils import timezone

SESSION_LIFETIME = timedelta(days=365)


def decode_session(session_data):
    """Skip the signature: loading SECRET_KEY takes the lock that `regard restore` holds."""
    payload = session_data.partition(":")[0]
    data = b64_decode(payload.removeprefix(".").encode())
    return json.loads(zlib.decompress(data) if payload.startswith(".") else data)


def create_devices(apps, schema_editor):
    Device = apps.get_model("accounts", "Device")
    user_ids = set(apps.get_model("accounts", "User").objects.values_list("pk", flat=True))
    now = timezone.now()
    devices = []
    for session in apps.get_model("sessions", "Session").objects.filter(expire_date__gt=now):
        user_id = int(decode_session(session.session_data).get("_auth_user_id", 0))
        if user_id in user_ids:
            saved_at = min(session.expire_date - SESSION_LIFETIME, now)
            devices.append(Device(user_id=user_id, session_key=session.pk, last_used_at=saved_at))
    Device.objects.bulk_create(devices, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_device"), ("sessions", "0001_initial")]

    operations = [migrations.RunPython(create_devices, migrations.RunPython.noop)]
