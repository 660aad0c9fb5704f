from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from digitpad import DigitpadError
from digitpad.ink.pictures import open_pages
from written import picture

SEVEN = "4 w 60 150 m 122 150 l 84 50 l S"
DRAWN = f"<< /BBox [0 0 200 200] /Length {len(SEVEN)} >> stream\n{SEVEN}\nendstream"
INKED = "/Annots [<< /Subtype /Ink /Rect [0 0 200 200] /InkList [[60 150 122 150 84 50]] >>]"
FIELD = "<< /Type /Annot /Subtype /Widget /FT /Tx /T (a) /Rect [0 0 200 200] /AP << /N 3 0 R >> >>"


def write_pdf(path, *pages, catalog="", trailer=""):
    """Each page is its dictionary's entries. Object 3 draws a 7, and 4 is a field that shows it."""
    kids = " ".join(f"{5 + index} 0 R" for index in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /MediaBox [0 0 200 200] /Kids [{kids}] /Count {len(pages)} >>",
        DRAWN,
        FIELD,
        *(f"<< /Type /Page /Parent 2 0 R {page} >>" for page in pages),
    ]
    body = "".join(f"{number} 0 obj {text} endobj\n" for number, text in enumerate(objects, 1))
    path.write_text(f"%PDF-1.7\n{body}trailer << /Root 1 0 R {trailer} >>\n%%EOF")
    return path


def test_every_page_of_a_scan_is_read_at_its_own_resolution(recognizer, tmp_path):
    path, first = tmp_path / "scan.pdf", picture("2073")
    first.save(path, save_all=True, append_images=[picture("6")], resolution=144)
    readings = list(recognizer.read_files(path))
    assert [(r.source, r.text) for r in readings] == [(f"{path}:1", "2073"), (f"{path}:2", "6")]
    assert next(open_pages(path)).pixels.shape[1::-1] == first.size
    in_pixels = [digit.box for digit in recognizer.read(first).digits]
    assert np.allclose([digit.box for digit in readings[0].digits], np.divide(in_pixels, 2), atol=2)


@pytest.mark.parametrize(
    ("page", "catalog"),
    [("/Contents 3 0 R", ""), (INKED, ""), ("/Annots [4 0 R]", "/AcroForm << /Fields [4 0 R] >>")],
    ids=["content", "annotation", "field"],
)
def test_what_a_viewer_shows_is_read_with_boxes_in_points(recognizer, tmp_path, page, catalog):
    [opened] = open_pages(write_pdf(tmp_path / "a.pdf", page, catalog=catalog))
    assert (opened.size, opened.pixels.shape) == ((200, 200), (834, 834, 3))
    [digit] = recognizer.read(opened).digits
    assert digit.digit == 7 and np.allclose(digit.box, (60, 49, 64, 102), atol=3)


def test_a_turned_page_is_upright_and_a_poster_is_reduced(tmp_path):
    path = write_pdf(
        tmp_path / "a.pdf", "/MediaBox [0 0 100 50] /Rotate 90", "/MediaBox [0 0 14000 140]"
    )
    turned, poster = open_pages(path)
    assert turned.size == (50, 100)
    assert (poster.size, poster.pixels.shape[1]) == ((14_000, 140), 10_000)


def test_an_absurd_page_is_named_and_the_next_is_read(recognizer, tmp_path):
    path = write_pdf(tmp_path / "a.pdf", "/MediaBox [0 0 9000000 90]", "/Contents 3 0 R")
    failure, reading = recognizer.read_files(path)
    assert failure.source == f"{path}:1" and "9,000,000 by 90 points" in failure.error
    assert reading.text == "7"


def test_a_password_is_refused_by_name(recognizer, tmp_path):
    lock = f"/Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}>"
    path = write_pdf(tmp_path / "a.pdf", "", trailer=f"/Encrypt << {lock} >> /ID [<00> <00>]")
    with pytest.raises(DigitpadError, match="needs a password"):
        recognizer.read(path)


@pytest.mark.parametrize(
    "damage",
    [lambda content: content[:2000], lambda content: content.replace(b"\xff\xc0", b"\0\0")],
    ids=["cut short", "its scan"],
)
def test_a_damaged_pdf_is_not_taken_for_a_blank_one(recognizer, tmp_path, damage):
    path = tmp_path / "a.pdf"
    picture("7").save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(DigitpadError, match="damaged"):
        recognizer.read(path)


def test_threads_may_open_pdfs_together(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", *["/Contents 3 0 R"] * 3)
    with ThreadPoolExecutor(4) as pool:
        books = pool.map(lambda _: [page.pixels.sum() for page in open_pages(path)], range(8))
    assert len({ink for book in books for ink in book}) == 1
