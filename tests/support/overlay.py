"""Creates an overlay link, and subscribes to it without a socket."""

from django.urls import reverse

from realtime import subscriptions
from table.models import OverlayLink
from table.overlay.consumer import OverlaySubscription


def create_overlay_token(campaign):
    campaign.gm.run_command("overlay.open")
    return OverlayLink.objects.get(campaign__uid=campaign.uid).token


def create_overlay_url(campaign, **query):
    return reverse("overlay", args=[create_overlay_token(campaign)], query=query)


class SimulatedOverlay:
    """An overlay with every option that shows content."""

    def __init__(self, campaign_uid, token):
        self.frames = []
        params = {"layout": "room", "story": "on"}
        self.subscription = OverlaySubscription(
            campaign_uid, "", "overlay", params, "en", self.frames.append, token=token
        )

    def pop_frames(self):
        """Refresh, and return the new frames. A frame of None closes the socket."""
        subscriptions.refresh_subscriptions(self.subscription.campaign_uid, [self.subscription])
        frames, self.frames[:] = self.frames[:], []
        return frames
