from campaigns.models.campaign import Campaign, CampaignScopedModel, generate_uid
from campaigns.models.events import Event
from campaigns.models.images import Image
from campaigns.models.invites import Invite, SeatLink, SeatRequest, SeatSignOut
from campaigns.models.seats import Seat
from campaigns.models.sessions import NextSession, PlaySession
from campaigns.models.whispers import WhisperLock

__all__ = [
    "Campaign",
    "CampaignScopedModel",
    "Event",
    "Image",
    "Invite",
    "NextSession",
    "PlaySession",
    "Seat",
    "SeatLink",
    "SeatRequest",
    "SeatSignOut",
    "WhisperLock",
    "generate_uid",
]
