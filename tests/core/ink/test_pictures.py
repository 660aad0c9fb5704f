import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from digitpad import DigitpadError
from digitpad.ink.pictures import Page, open_pages
from written import picture

pillow_heif.register_heif_opener()  # to write the files

TEXT = "2073"
PAGE = picture(TEXT)
GREY = PAGE.convert("L")


def ink_on_nothing(shade, mode="RGBA"):
    image = Image.new("L", PAGE.size, shade).convert(mode)
    image.putalpha(ImageOps.invert(GREY))
    return image


def sixteen_bit(high):
    return Image.fromarray((np.asarray(GREY) / 255 * (high - 300) + 300).astype(np.uint16))


def encoded(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


FORMS = {
    "colour.png": (PAGE, {}),
    "grey.png": (GREY, {}),
    "one bit.png": (GREY.convert("1", dither=None), {}),
    "palette.png": (PAGE.quantize(16), {}),
    "palette on nothing.png": (ink_on_nothing(0).quantize(16), {}),
    "colour key.png": (GREY, {"transparency": 255}),
    "black on nothing.png": (ink_on_nothing(0), {}),
    "white on nothing.png": (ink_on_nothing(255), {}),
    "grey on nothing.png": (ink_on_nothing(128, "LA"), {}),
    "16 bit.png": (sixteen_bit(65535), {}),
    "12 bit.tif": (sixteen_bit(4095), {}),
    "float.tiff": (GREY.convert("F"), {}),
    "fax.tif": (GREY.convert("1", dither=None), {"compression": "group4"}),
    "photo.JPG": (PAGE, {"quality": 60}),
    "progressive.jpeg": (PAGE, {"progressive": True}),
    "cmyk.jpg": (PAGE.convert("CMYK"), {}),
    "lossy.webp": (PAGE, {}),
    "on nothing.webp": (ink_on_nothing(0), {"lossless": True}),
    "bitmap.bmp": (PAGE, {}),
    "moving.gif": (PAGE, {"save_all": True, "append_images": [ImageOps.flip(PAGE)]}),
    "iPhone.HEIC": (PAGE, {}),
    "camera.HIF": (PAGE, {}),
    "web.avif": (PAGE, {"speed": 10}),
    "really a png.jpg": (PAGE, {"format": "PNG"}),
}


def assert_same_reading(found, expected, scale=1):
    assert found.text == expected.text == TEXT
    boxes = [[digit.box for digit in reading.digits] for reading in (found, expected)]
    assert np.allclose(np.divide(boxes[0], scale), boxes[1], atol=7)  # the finder's pixel is 5


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_picture_gives_the_same_answer(recognizer, tmp_path, name):
    image, options = FORMS[name]
    image.save(tmp_path / name, **options)
    [reading] = recognizer.read_files(tmp_path / name)
    assert_same_reading(reading, recognizer.read(PAGE))


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "heic"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [
        (2, "FLIP_LEFT_RIGHT"),
        (3, "ROTATE_180"),
        (6, "ROTATE_90"),
        (7, "TRANSVERSE"),
        (8, "ROTATE_270"),
    ],
)
def test_a_turned_photo_is_read_upright(recognizer, tmp_path, suffix, orientation, stored):
    exif, path = Image.Exif(), tmp_path / f"turned.{suffix}"
    exif[ExifTags.Base.Orientation] = orientation
    PAGE.transpose(Image.Transpose[stored]).save(path, exif=exif.tobytes())
    assert_same_reading(recognizer.read(path), recognizer.read(PAGE))
    assert next(open_pages(path)).size == PAGE.size


def test_a_large_photo_is_reduced_but_its_boxes_are_in_its_own_pixels(recognizer, tmp_path):
    PAGE.resize((PAGE.width * 12, PAGE.height * 12)).save(tmp_path / "large.jpg")
    [page] = open_pages(tmp_path / "large.jpg")
    assert page.pixels.shape[1] < page.size[0]
    assert_same_reading(recognizer.read(page), recognizer.read(PAGE), scale=12)


def test_a_very_long_picture_is_reduced_too(recognizer):
    page = Page.of(np.random.default_rng(0).integers(0, 256, (1, 1_000_000), np.uint8))
    assert page.pixels.size <= 10_000 and recognizer.read(page).text == ""


def test_every_page_of_a_tiff_is_read(recognizer, tmp_path):
    path, more = tmp_path / "book.tiff", [Image.new("L", (90, 90), 255), picture("6").convert("L")]
    PAGE.save(path, save_all=True, append_images=more)
    found = [(reading.source, reading.text) for reading in recognizer.read_files(path)]
    assert found == [(f"{path}:1", TEXT), (f"{path}:2", ""), (f"{path}:3", "6")]


@pytest.mark.parametrize(("tag", "value"), [(254, 1), (254, 4), (255, 2)])
def test_a_tiffs_thumbnails_and_masks_are_not_pages(tmp_path, tag, value):
    path, small = tmp_path / "scan.tif", GREY.reduce(4)
    small.encoderinfo = {"tiffinfo": {tag: value}}
    GREY.save(path, save_all=True, append_images=[small])
    assert [(page.source, page.size) for page in open_pages(path)] == [(str(path), GREY.size)]
    GREY.save(path, save_all=True, append_images=[small, GREY])
    assert [page.source for page in open_pages(path)] == [f"{path}:1", f"{path}:2"]


@pytest.mark.parametrize("primary", [0, 1])
def test_every_picture_of_a_heic_is_read(recognizer, tmp_path, primary):
    path = tmp_path / "burst.heic"
    PAGE.save(path, save_all=True, append_images=[picture("6")], primary_index=primary)
    found = [(reading.source, reading.text) for reading in recognizer.read_files(path)]
    assert found == [(f"{path}:1", TEXT), (f"{path}:2", "6")]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("header", [b"XX\0*\0\0\0\x08", b"II*", b"II*\0\xff\xff\xff\x7f"])
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_damaged_exif_does_not_condemn_the_picture(recognizer, tmp_path, kind, header):
    PAGE.save(tmp_path / "photo", kind, exif=b"Exif\0\0" + header, dpi=(300, 300))
    assert recognizer.read(tmp_path / "photo").text == TEXT


@pytest.mark.parametrize(("size", "kept"), [((2480, 3508), 2480), ((4961, 7016), 2481)])
def test_a4_keeps_300_dots_an_inch(size, kept):
    assert Page.of(Image.new("L", size)).pixels.shape[1] == kept


def test_a_damaged_page_does_not_lose_those_before_it(recognizer, tmp_path):
    path = tmp_path / "book.tif"
    path.write_bytes(encoded(GREY, "TIFF", save_all=True, append_images=[GREY])[:-5000])
    first, second = recognizer.read_files(path)
    assert first.text == TEXT
    assert second.source == f"{path}:2" and "truncated" in second.error


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "the file is empty"),
        (b"just some words", "not a PNG, JPEG"),
        (encoded(PAGE, "EPS"), "not a PNG, JPEG"),
        (encoded(PAGE, "PNG")[:2000], "truncated"),
        (encoded(PAGE, "JPEG")[:2000], "truncated"),
    ],
    ids=["missing", "empty", "text", "postscript", "half a png", "half a jpeg"],
)
def test_a_bad_file_is_named_with_its_cause(recognizer, tmp_path, content, cause):
    path = tmp_path / "bad.png"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(DigitpadError, match=cause) as caught:
        recognizer.read(path)
    assert str(caught.value).startswith(f"{path}: ")


@pytest.mark.parametrize(
    ("size", "cause"),
    [
        ((16_320, 12_240), "truncated"),
        ((16_000, 16_000), "megapixels"),
        ((10**6,) * 2, "megapixels"),
    ],
)
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_only_pictures_beyond_any_phones_are_refused_for_their_size(tmp_path, size, cause):
    png = bytearray(encoded(Image.new("1", (8, 8)), "PNG"))
    png[16:24] = struct.pack(">II", *size)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "huge.png").write_bytes(png)
    with pytest.raises(DigitpadError, match=cause):
        next(open_pages(tmp_path / "huge.png"))


SMALL_FILES = [
    encoded(PAGE.reduce(4), kind) for kind in ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "HEIF")
]


@given(
    st.sampled_from(SMALL_FILES),
    st.lists(st.tuples(st.integers(0, 700), st.integers(0, 255)), min_size=1, max_size=4),
)
def test_damaged_bytes_end_in_a_reading_or_a_named_failure(recognizer, tmp_path, content, changes):
    damaged, path = bytearray(content), tmp_path / "damaged.png"
    for place, value in changes:
        damaged[place % len(damaged)] = value
    path.write_bytes(damaged)
    results = list(recognizer.read_files(path))
    assert results and all(result.source.startswith(str(path)) for result in results)
