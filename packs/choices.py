from django.db import models


class TemplateKind(models.TextChoices):
    READY_MADE = "ready_made"
    ARCHETYPE = "archetype"
    # At most one is in use. Each entry of its sheet is the prompt of that chapter.
    PROMPTS = "prompts"
