from django.urls import path

from realtime.views.pages import build_live_page_view
from rulesets.views import prisms, reference

urlpatterns = [
    path("rules/", reference.show_rules, name="rules"),
    path("odds/", reference.show_odds, name="odds"),
    path("try/", reference.show_sample_roll, name="try_a_roll"),
    path("c/<slug:campaign>/prisms/", prisms.edit_prism, name="prisms"),
    path("c/<slug:campaign>/prisms/preview/", prisms.show_prism_preview, name="prism_preview"),
    path(
        "c/<slug:campaign>/random-tables/",
        build_live_page_view("random_tables", "rulesets/random_tables/page.html"),
        name="random_tables",
    ),
]
