import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from digitpad import DigitpadError
from digitpad.ink.pictures import Page
from digitpad.paper.forms import form
from digitpad.paper.reading import Reading
from digitpad.paper.sheets.sheet import Spot, State
from digitpad.store import records
from digitpad.store.piles import Piles
from sheets import blank_pages, number, pile_of, read_marks, texts

STORED = Path(__file__).parents[2] / "stored"
FIRST, SECOND = Spot(0, 1, 1), Spot(0, 2, 2)  # the doubts of each page


@pytest.fixture
def folder(tmp_path):
    return blank_pages(tmp_path / "scans", 3)


@pytest.fixture
def pile(folder):
    with pile_of(folder) as pile:
        yield pile


def test_doubts_are_walked_across_pages_and_round(pile):
    assert pile.next_doubt() == FIRST
    assert pile.next_doubt(pile.accept(FIRST)) == SECOND
    assert pile.next_doubt(SECOND) == Spot(1, 1, 1)
    assert pile.next_doubt(Spot(2, 2, 2)) == SECOND
    assert pile.next_doubt(SECOND, backwards=True) == Spot(2, 2, 2)
    assert str(pile.tally) == "1 of 6 checked"


def test_a_typed_value_changes_nothing_else_and_is_never_read_again(pile):
    before = list(pile.sheet(0).values())
    pile.type(FIRST, "\uff1376")
    pile.delete(SECOND)
    after = list(pile.sheet(0).values())
    assert [a[:2] for a, b in zip(after, before, strict=True) if a != b] == [(1, 1), (2, 2)]
    assert [(s.label, s.frame[0, 0]) for s in pile.samples(FIRST)] == [(3, 1), (7, 2), (6, 3)]
    typed = texts(pile.sheet(0))
    assert (typed[1][1], typed[2][2]) == ("376", "")
    pile.read_again(0, read_marks)
    assert texts(pile.sheet(0)) == typed
    pile.turn(0, 90, read_marks)
    assert (texts(pile.sheet(0)), pile.sheet(0).rotation) == (typed, 90)
    assert pile.picture(0).size == pile.sheet(0).size == (300, 400)


def test_numbers_are_split_joined_and_added(pile):
    pile.split(FIRST, 1)
    assert texts(pile.sheet(0))[:2] == [["Name", "Q1", "Q2", ""], ["Ann", "3", "75", "-1,5"]]
    pile.join(FIRST)
    assert texts(pile.sheet(0))[1] == ["Ann", "375", "", "-1,5"]
    assert pile.add(0, (120, 160, 20, 20), "9") == Spot(0, 3, 1)
    assert pile.add(0, (320, 260, 20, 20), "8") == Spot(0, 4, 0)
    assert pile.as_tabs(0, range(1, 3), range(1, 4), ",") == "375\t\t-1,5\n'007\t12\t\n"


def test_ink_in_a_cell_that_was_read_as_blank_is_a_doubt(tmp_path):
    page = Image.new("RGB", (400, 300), "white")
    page.paste("navy", (113, 162, 117, 188))  # near the left rule of the blank cell
    page.save(tmp_path / "missed.png")
    with pile_of(tmp_path / "missed.png") as pile:
        assert pile.next_doubt(SECOND) == Spot(0, 3, 1)


def test_reading_an_area_replaces_only_its_unchecked_values(pile):
    def read_nine(page):
        nine = number("9", page.size[0] / 2, page.size[1] / 2 - 10)
        return Reading(page.source, nine.digits, [nine])

    expected = texts(pile.sheet(0))
    expected[1][1] = "9"
    assert pile.read_area(0, (100, 50, 60, 50), read_nine) == FIRST
    assert texts(pile.sheet(0)) == expected
    pile.type(FIRST, "5")
    expected[1][1] = "5"
    pile.read_area(0, (100, 50, 60, 50), read_nine)
    assert texts(pile.sheet(0)) == expected


EDITS = (
    "accept type delete split join insert_row remove_row insert_column remove_column remove_page"
)
SPOTS = st.builds(Spot, st.integers(0, 1), st.integers(0, 4), st.integers(0, 3))


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.sampled_from(EDITS.split()), SPOTS, st.text(max_size=4)),
        min_size=6,
        max_size=12,
    )
)
def test_any_edits_keep_tables_square_and_can_be_undone_and_redone(pile, edits):
    def state():
        return [pile.sheet(page) for page in range(len(pile))], pile.tally

    start = state()
    for name, spot, text in edits:
        arguments = {"type": (spot, text), "remove_page": (spot.page,)}.get(name, (spot,))
        with suppress(DigitpadError):
            getattr(pile, name)(*arguments)
        for table in (table for sheet in state()[0] for table in sheet.tables() if table[0].table):
            assert len({len(row.cells) for row in table}) == 1
    end, steps = state(), len(list(iter(pile.undo, None)))
    assert state() == start
    for _ in range(steps):
        pile.redo()
    assert state() == end
    list(iter(pile.undo, None))


def test_a_killed_process_loses_nothing_and_reading_goes_on(folder):
    script = f"""
import os
from sheets import *
from digitpad.paper.sheets.sheet import Spot
pile = Piles().for_files([{str(folder)!r}])
for progress in pile.read(read_marks):
    if len(pile) == 2:
        pile.type(Spot(1, 1, 1), "376")
        os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=STORED.parent).returncode == 9
    with Piles().last() as pile:
        assert (len(pile), pile.is_waiting, pile.place) == (2, True, Spot(1, 1, 1))
        list(pile.read(read_marks))
        assert [page.name for page in pile.pages] == ["0.png", "1.png", "2.png"]
        assert pile.sheet(1).at(1, 1).text == "376"
        with pytest.raises(DigitpadError, match="another window"):
            Piles().open(pile.id)


def test_an_edit_that_cannot_be_stored_changes_nothing(pile):
    resource = pytest.importorskip("resource")
    before, limits = pile.sheet(0), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        with pytest.raises(DigitpadError, match="cannot use the pile"):
            pile.type(FIRST, "1")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (pile.sheet(0), pile.can_undo) == (before, False)


def test_moved_and_changed_pictures_are_reported_and_their_values_kept(pile, folder):
    pile.type(FIRST, "376")
    Image.new("RGB", (400, 300)).save(folder / "1.png")
    (folder / "2.png").touch()
    moved = (folder / "0.png").rename(folder.parent / "moved.png")
    assert "moved" in pile.picture_problem(0)
    assert "changed" in pile.picture_problem(1)
    assert pile.picture_problem(2) == ""
    assert pile.crop(FIRST).getpixel((0, 0))[0] > 240
    pile.add_files([moved, folder / "none.png"])
    list(pile.read(read_marks))
    assert (len(pile), pile.picture_problem(0), pile.sheet(0).at(1, 1).text) == (3, "", "376")
    assert [Path(failure.source).name for failure in pile.failures] == ["none.png"]


def test_a_removed_page_stays_out_when_its_folder_is_opened_again(pile, folder):
    pile.remove_page(1)
    pile.close()
    with pile_of(folder) as again:
        assert (again.id, [page.name for page in again.pages]) == (pile.id, ["0.png", "2.png"])


def test_a_damaged_pile_is_set_aside_and_recovered(pile, home):
    pile.type(FIRST, "376")
    pile.close()
    path = home / "piles" / pile.id / "pile.sqlite"
    path.write_bytes(damaged := bytes(100) + path.read_bytes()[100:])
    notices = []
    with Piles(notices.append).last() as recovered:
        assert (len(recovered), recovered.sheet(0).at(1, 1).text) == (3, "376")
    assert "3 of its pages" in notices[0]
    assert path.with_name("damaged.sqlite").read_bytes() == damaged


def test_a_newer_pile_is_refused_and_left_alone(pile, home):
    pile.close()
    with closing(sqlite3.connect(path := home / "piles" / pile.id / "pile.sqlite")) as database:
        database.execute(f"PRAGMA user_version = {records.FORMAT + 1}")
    before = path.read_bytes()
    with pytest.raises(DigitpadError, match="newer"):
        Piles().open(pile.id)
    assert "newer" in Piles().all()[0].problem
    assert path.read_bytes() == before


def test_the_current_formats_have_stored_files():
    assert (STORED / f"pile-format-{records.FORMAT}").is_dir()
    assert (STORED / f"form-format-{form.FORMAT}.digitpad-form").is_file()


def test_a_pile_and_a_form_in_format_1_open_whole(home):
    shutil.copytree(STORED / "pile-format-1", home)
    stored = form.Form.load(STORED / "form-format-1.digitpad-form")
    assert (stored.size, stored.fields[0].digits, stored.fields[1].highest) == ((1050, 1400), 5, 10)
    assert (len(stored.fields[-1].sum_of), len(stored.descriptors)) == (6, 128 * 200)
    with Piles().last() as pile:
        assert (pile.name, pile.form, pile.place) == ("Klasse 4b ü", stored, Spot(0, 2, 2))
        assert [failure.error for failure in pile.failures] == ["the file is empty"]
        table, copy = pile.sheet(0), pile.sheet(1)
        assert texts(table)[1:3] == [["Ann", "376", "-1,5"], ["Bo", "007", "12"]]
        assert (table.at(1, 1).state, table.at(2, 2).state) == (State.TYPED, State.CHECKED)
        assert (table.at(1, 2).amount, table.notes) == (
            "-1.5",
            ("this page does not match the form",),
        )
        assert [sample.label for sample in pile.samples(FIRST)] == [3, 7, 6]
        assert (copy.rotation, copy.fields["Total"].text) == (90, "70")
        assert pile.picture(0).size == (400, 300)


def test_a_page_that_is_turned_or_read_again_is_entered_at_its_first_doubt(pile):
    assert pile.turn(1, 90, read_marks) == Spot(1, 1, 1)
    pile.accept(FIRST)
    assert pile.read_again(0, read_marks) == SECOND


def test_a_removed_page_leaves_no_picture_once_it_cannot_be_brought_back(pile, home):
    pictures = home / "piles" / pile.id / "pictures"
    for colour in "red", "blue":
        pile.add_picture(Page.of(Image.new("RGB", (400, 300), colour), "pasted"), read_marks)
    pile.remove_page(3)
    pile.remove_page(0)
    assert len(list(pictures.iterdir())) == 5 + 2
    pile.close()
    assert len(list(pictures.iterdir())) == 3 + 1
    with Piles().last() as again:
        assert again.picture(2).getpixel((0, 0))[2] > 240 and not again.picture_problem(2)


def test_forget_tells_of_piles_and_deletes_them_only_when_asked(digitpad, pile, folder, home):
    status, out, err = digitpad("forget")
    assert (status, "1 pile of pages is kept" in out, "--delete-piles" in err) == (0, True, True)
    status, out, err = digitpad("forget", "--delete-piles")
    assert (status, "scans: that pile is open" in err, len(Piles().all())) == (1, True, 1)
    pile.close()
    status, out, _ = digitpad("forget", "--delete-piles")
    assert (status, "Deleted 1 pile." in out) == (0, True)
    assert not list((home / "piles").iterdir()) and len(list(folder.iterdir())) == 3
