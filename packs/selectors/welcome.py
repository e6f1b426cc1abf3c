from campaigns.cache import Snapshot, cache_by_revision
from resolution.models import Scene


@cache_by_revision
def has_opened_scene(snapshot: Snapshot) -> bool:
    """For GMs only: it counts hidden scenes."""
    return Scene.objects.filter(campaign=snapshot.pk, opened_at__isnull=False).exists()
