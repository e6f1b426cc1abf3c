from django import template
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def render_qr_code(url: str) -> SafeString:
    """Return inline SVG. It is dark on light in both themes, as some scanners require."""
    import segno

    svg = segno.make_qr(url).svg_inline(light="#fff", omitsize=True, svgclass=None, lineclass=None)
    return mark_safe(svg)
