import json

import numpy as np
import pytest
from PIL import Image, ImageOps

from digitpad import DigitpadError
from digitpad.ink.pictures import Page
from digitpad.paper.forms.alignment import Landmarks, align, landmarks_of_print
from digitpad.paper.forms.form import Field, Form, check_fields
from digitpad.paper.forms.making import suggested_fields
from digitpad.paper.forms.rules import with_best_readings, with_problems
from digitpad.paper.sheets.amounts import settled
from digitpad.paper.sheets.building import value_of
from digitpad.paper.sheets.editing import accept
from digitpad.paper.sheets.sheet import Row, Sheet, Value
from digitpad_assets import EXAMPLE_FORM, EXAMPLE_PILE
from sheets import number, sheet_with

BOX = (0, 0, 10, 10)
FIELDS = (Field("A", BOX, 0, 20), Field("B", BOX, 0, 20), Field("Sum", BOX, sum_of=("A", "B")))


def filled(*texts, fields=FIELDS):
    numbers = [number(text, rivals={"7": "1"}) for text in texts]
    values = with_best_readings([value_of(n.text, [n], n.digits) for n in numbers], fields)
    rows = tuple(Row((Value(f.name), v), 1) for f, v in zip(fields, values, strict=True))
    return with_problems(settled(Sheet("page", (9, 9), rows, is_form=True)), fields)


def shown(sheet):
    return [value.text + "?" * value.is_doubt for value in sheet.fields.values()]


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        (["7?", "5", "12"], ["7", "5", "12"]),  # the sum settles a doubt
        (["7?", "5", "6"], ["1?", "5", "6"]),  # or chooses, and says so
        (["7", "5", "6"], ["7", "5", "6?"]),  # a clear number stays: the writer's own slip
        (["75?", "5", "20"], ["15?", "5", "20"]),
        (["75", "5", "80"], ["75?", "5", "80"]),
        (["07", "2,5", "9.5"], ["07", "2,5", "9.5"]),
    ],
)
def test_rules_choose_between_unclear_readings_and_flag_the_rest(read, expected):
    assert shown(filled(*read)) == expected


def test_a_checked_total_that_is_still_wrong_puts_its_parts_in_doubt():
    sheet = with_problems(accept(filled("7", "5", "6"), 2, 1).sheet, FIELDS)
    assert shown(sheet) == ["7?", "5?", "6"]
    assert sheet.fields["Sum"].warning == "The parts add up to 12."


def test_a_wrong_count_of_digits_is_flagged():
    assert shown(filled("123", fields=[Field("ID", BOX, digits=4)])) == ["123?"]


def test_a_found_table_gives_named_fields_and_its_sum():
    fields = suggested_fields(sheet_with([["Q1", "Q2", "Q2", "All"], ["3", "4", "", "7"]]))
    assert [field.name for field in fields] == ["Q1", "Q2", "Q2 (2)", "All"]
    assert fields[-1].sum_of == ("Q1", "Q2", "Q2 (2)")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ([], "at least one"),
        ([Field("A", BOX)] * 2, "twice"),
        ([Field("A", BOX, sum_of=("B",))], "no field has that name"),
        ([Field("A", BOX, sum_of=("A",))], "its own sum"),
        ([Field("A", BOX, 5, 1)], "lowest"),
    ],
)
def test_senseless_fields_are_refused(fields, cause):
    with pytest.raises(DigitpadError, match=cause):
        check_fields(tuple(fields))


@pytest.fixture(scope="module")
def photo():
    return Image.open(EXAMPLE_PILE / "sheet-2.jpg").convert("RGB")


def aligned(image):
    form = Form.load(EXAMPLE_FORM)
    return align(Page.of(image), Landmarks.of_form(form), form.size), form


def test_a_field_is_found_at_the_same_ink_however_the_page_lies(photo):
    upright, form = aligned(photo)
    turned, _ = aligned(photo.rotate(180).reduce(2))
    assert (upright.rotation(form.size), turned.rotation(form.size)) == (0, 180)
    middle = np.add([form.fields[-1].box[:2]], 40.0)
    assert np.allclose(photo.size - 2 * turned(middle), upright(middle), atol=6)


def test_a_mirrored_page_or_the_same_letterhead_alone_is_no_match(photo):
    assert aligned(ImageOps.mirror(photo))[0] is None
    other = photo.copy()
    other.paste(ImageOps.mirror(photo).crop((0, 600, *photo.size)).rotate(180), (0, 600))
    assert aligned(other)[0] is None


def test_landmarks_do_not_depend_on_what_is_hidden(photo):
    secret = photo.copy()
    secret.paste(photo.crop((300, 200, 500, 300)), (600, 800))
    one, other = (
        landmarks_of_print(Page.of(p), [(550, 750, 300, 200)])[0] for p in (photo, secret)
    )
    assert np.array_equal(one.descriptors, other.descriptors)


def test_a_form_file_opens_as_saved_or_as_an_editor_leaves_it(tmp_path):
    form, path = Form.load(EXAMPLE_FORM), tmp_path / "a.digitpad-form"
    form.save(path)
    text = path.read_text()
    edited = json.dumps(json.loads(text), sort_keys=True, indent=4).replace("\n", "\r\n")
    for content in text.encode(), edited.encode("utf-8-sig"), text.encode("utf-16"):
        path.write_bytes(content)
        assert Form.load(path) == form
    for content, cause in (
        (text.replace('"format": 1', '"format": 2'), "newer"),
        (text[:-99], "damaged"),
        (text.replace("highest", "higest"), "higest"),
        ("hello", "not a Digitpad form"),
    ):
        path.write_text(content)
        with pytest.raises(DigitpadError, match=cause):
            Form.load(path)
    path.write_text(text.replace('"format": 1', '"format": 2'))
    with pytest.raises(DigitpadError, match="newer"):
        form.save(path)


def test_a_mark_that_is_blank_or_taken_for_a_letter_on_this_copy_is_a_field_too():
    rows = [["Task", "Mark"], ["A", ""], ["B", "4"], ["C", "L"], ["D", "5"]]
    assert [field.name for field in suggested_fields(sheet_with(rows))] == list("ABCD")


def test_labels_between_the_fields_of_a_row_name_them():
    rows = [["Age", "12", "Class", "4"], ["Seat", "3", "Room", "7"]]
    assert [f.name for f in suggested_fields(sheet_with(rows))] == ["Age", "Class", "Seat", "Room"]
