from django.utils.translation import gettext_lazy as _

# In the order of the preview.
SECTION_LABELS = {
    "scenes": _("Scenes"),
    "characters": _("Ready-made characters"),
    "archetypes": _("Archetypes"),
    "cast": _("Non-player characters and obstacles"),
    "prisms": _("Prisms"),
    "tables": _("Random tables"),
    "world": _("Truths of the world"),
}
