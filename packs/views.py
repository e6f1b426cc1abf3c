from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from campaigns.access import ViewContext, require_gm, require_seat
from campaigns.visibility import PUBLIC
from packs.selectors.pack_document import PackDocumentBuilder
from rulesets.packs.reader import InvalidPackError
from rulesets.packs.writer import format_pack


@require_safe
@require_seat
def download_pack(request: HttpRequest, context: ViewContext) -> HttpResponse:
    """Without `secrets`, the pack holds only what the whole table can view."""
    require_gm(context)
    viewer = context.viewer if context.get_param("secrets") else PUBLIC
    builder = PackDocumentBuilder(ViewContext(context.snapshot, viewer))
    document = builder.build_document(include_scenes=bool(context.get_param("scenes")))
    try:
        source = format_pack(document)
    except InvalidPackError as error:
        message = _("This does not fit in a pack (%(issue)s). Archive scenes, or leave them out.")
        messages.error(request, message % {"issue": error.issues[0]})
        return redirect("settings", context.snapshot.uid)
    filename = f"{slugify(document['name'], allow_unicode=True) or 'pack'}.toml"
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return HttpResponse(
        source, "application/toml; charset=utf-8", headers={"Content-Disposition": disposition}
    )
