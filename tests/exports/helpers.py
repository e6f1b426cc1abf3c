"""Helpers to read, modify and import an export represented as `{name: bytes}`."""

import io
import json
import tempfile
import zipfile
from pathlib import Path

from django.conf import settings

from campaigns.models import Seat
from campaigns.transactions import lock_campaign
from campaigns.visibility import Viewer
from exports.exporter import export_campaign
from exports.importer import import_campaign
from tests.support.users import SeatClient

FORMAT_1_SAMPLE_PATH = Path(__file__).with_name("format-1.zip")
SAMPLE_PATH = Path(__file__).with_name("format-2.zip")
SCHEMA_PATH = Path(__file__).parents[2] / "docs" / "format-2.schema.json"


def read_zip_members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def build_zip(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def export_files(campaign_uid, seat_uid=None):
    """Export as `seat_uid`, or export everything if it is None."""
    viewer = seat_uid and Viewer(
        seat_uid, Seat.objects.get(campaign__uid=campaign_uid, uid=seat_uid).role
    )
    export_campaign(campaign_uid, data := io.BytesIO(), viewer)
    return read_zip_members(data.getvalue())


def import_files(files, user=None):
    """Import `files` and return the new campaign's uid."""
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as directory:
        path = Path(directory) / "campaign.zip"
        path.write_bytes(files if isinstance(files, bytes) else build_zip(files))
        return import_campaign(path, user).campaign.uid


def read_table(files, table):
    return [json.loads(line) for line in files[f"tables/{table}.jsonl"].splitlines()]


def replace_table(files, table, rows):
    return files | {f"tables/{table}.jsonl": "\n".join(map(json.dumps, rows)).encode()}


def update_record(files, table, index=0, /, **changes):
    rows = read_table(files, table)
    rows[index] |= changes
    return replace_table(files, table, rows)


def create_seat_client(campaign_uid, seat_uid):
    """Assign a new user to the imported seat `seat_uid`, and return their client."""
    seat = Seat.objects.get(campaign__uid=campaign_uid, uid=seat_uid)
    seat_client = SeatClient(seat.name)
    with lock_campaign(seat.campaign.uid):
        seat.holders.add(seat_client.user)
    seat_client.campaign_uid, seat_client.seat_uid = campaign_uid, seat.uid
    return seat_client


def list_upload_paths():
    return set(settings.MEDIA_ROOT.rglob("*")) if settings.MEDIA_ROOT.exists() else set()
