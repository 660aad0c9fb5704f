"""Draw a PDF's pages as a viewer shows them."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import BinaryIO

import pypdfium2 as pdfium
from pypdfium2 import raw

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr, tr_later
from digitpad.ink.pixels import MAX_PIXELS, Pixels, excess, too_large

POINTS_PER_INCH = 72
DPI = 300  # writing 2 mm tall is 23 pixels
SHORTEST, LONGEST = 3, 14_400  # points: the PDF standard's own limits on a page's side

_ONE_AT_A_TIME = threading.Lock()  # PDFium's state is global, even across documents
_DAMAGED = tr_later("the PDF is truncated or damaged, or has no pages")
_CAUSES = {
    raw.FPDF_ERR_PASSWORD: tr_later("the PDF needs a password; save a copy without one"),
    raw.FPDF_ERR_SECURITY: tr_later("the PDF is locked by a certificate or a rights manager"),
}


def count_pages(file: BinaryIO) -> int:
    with _document(file) as document:
        return len(document)


def render_page(file: BinaryIO, index: int) -> tuple[tuple[int, int], Pixels]:
    """The page's upright size in points, and its pixels, with annotations and form fields."""
    with _document(file) as document, closing(document[index]) as page:
        width, height = page.get_size()
        if not SHORTEST <= min(width, height) <= max(width, height) <= LONGEST:
            raise DigitpadError(
                tr(
                    "the page is {width:,.0f} by {height:,.0f} points; "
                    "a side must be {shortest} to {longest:,}",
                    width=width,
                    height=height,
                    shortest=SHORTEST,
                    longest=LONGEST,
                )
            )
        images = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        if any(math.prod(image.get_px_size()) > MAX_PIXELS for image in images):
            raise too_large()
        scale = min(DPI / POINTS_PER_INCH, _scan_scale(page), 1 / excess(width, height))
        # Sizes are rounded up, and one pixel more than a scan has would blur all of it.
        with closing(page.render(scale * (1 - 1e-5), rev_byteorder=True)) as bitmap:
            pixels = bitmap.to_numpy()
        if images and pixels.min() == 255:
            images[0].get_bitmap().close()  # raises for a damaged scan, which is drawn as blank
        return (round(width), round(height)), pixels


@contextmanager
def _document(file: BinaryIO) -> Iterator[pdfium.PdfDocument]:
    """Opened anew for each page, since PDFium keeps all that it has read until it is closed."""
    try:
        with _ONE_AT_A_TIME, pdfium.PdfDocument(file) as document:
            document.init_forms()
            yield document
    except pdfium.PdfiumError as error:
        raise DigitpadError(tr(_CAUSES.get(error.err_code, _DAMAGED))) from error


def _scan_scale(page: pdfium.PdfPage) -> float:
    """The pixels a point of a page that shows only pictures. Any other has endless detail."""
    scales = []
    for item in page.get_objects(max_depth=1):
        if isinstance(item, pdfium.PdfImage):
            matrix, (width, height) = item.get_matrix(), item.get_px_size()
            across, down = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
            if across and down:
                scales.append(max(width / across, height / down))
        elif not _is_hidden_text(item):
            return math.inf
    return math.inf if raw.FPDFPage_GetAnnotCount(page) else max(scales, default=0) or math.inf


def _is_hidden_text(item: pdfium.PdfObject) -> bool:
    """Scanners lay it over a page to make that searchable."""
    return raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
