from archive.models.chronicle import Correction as Correction
from archive.models.publishing import PublicLink as PublicLink
from archive.models.publishing import PublishedItem as PublishedItem
from archive.models.statistics import CampaignStatistics as CampaignStatistics
from archive.models.statistics import ResolutionStatistics as ResolutionStatistics
