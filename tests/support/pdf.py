import io

from pypdf import PdfReader


def read_pdf(data):
    return PdfReader(io.BytesIO(data))


def extract_pdf_text(pdf):
    return "\n".join(page.extract_text() for page in pdf.pages)


def remove_breaks(text):
    """Remove the white space and the soft hyphens that line breaking adds."""
    return "".join(text.split()).replace("\u00ad", "").replace("\u200b", "")
