"""Constants that loaders and components share."""

SCENE_PAGE_SIZE = 20
