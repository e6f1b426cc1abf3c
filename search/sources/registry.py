"""Every source, in the order in which results are shown."""

from typing import Any

from search.sources import chronicle, pages, posts, resolutions, scenes, sheets
from search.sources.base import Source

SOURCES: tuple[Source[Any], ...] = (
    pages.PageSource(),
    scenes.SceneSource(),
    scenes.HandoutSource(),
    sheets.SheetSource(),
    scenes.SceneTruthSource(),
    sheets.PastTruthSource(),
    scenes.EndedTruthSource(),
    resolutions.ResolutionSource(),
    resolutions.IntentionSource(),
    resolutions.BetSource(),
    posts.PostSource(),
    chronicle.RecapSource(),
    chronicle.CorrectionSource(),
)
