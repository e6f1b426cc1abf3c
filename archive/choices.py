from django.db import models


class PublishedItemKind(models.TextChoices):
    SESSION = "session"
    SHEET = "sheet"
    PAGE = "page"
