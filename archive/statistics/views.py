from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from archive.statistics import charts
from campaigns.access import ViewContext, require_seat
from realtime.views.pages import render_page


@require_safe
@require_seat
def show_statistics(request: HttpRequest, context: ViewContext) -> HttpResponse:
    template_context = {"charts": charts.build_statistics_charts(context)}
    return render_page(request, context, "archive/statistics/page.html", template_context)
