"""What the guided minute shows: what to do now, above the places that fill up."""

from dataclasses import dataclass, field
from enum import Enum, auto
from math import ceil

from PySide6.QtCore import QRectF, QSize

from digitpad.base.language import tr
from digitpad.model.card import Card
from digitpad.model.class_names import DIGIT_NAMES, Names
from digitpad.store.samples import Sample
from digitpad.training.events import Trial
from digitpad_gui.base.colours import faded
from digitpad_gui.base.text import percent
from digitpad_gui.widgets.figure import (
    HUGE,
    LARGE,
    LEFT,
    MIDDLE,
    RIGHT,
    Figure,
    Sketch,
    centred,
    columns,
    rows,
    square,
    strip,
)

# Each round asks for every class once; several in a row of one would come out nearly the same.
ROUNDS = 3
# A model that starts from nothing needs more than one that adapts, but many classes take long.
OWN_ROUNDS, FEW_CLASSES = 5, 10
ACROSS, DOWN, SIDE = 10, 3, 65  # the places that are in view at once, and the size of one
PROMPT_SIZE = 104
LONGEST_NAME = 8  # characters that fit in a place


class Phase(Enum):
    READY = auto()
    DRAWING = auto()
    MEASURING = auto()


@dataclass
class Minute:
    """How far the drawing has come."""

    class_names: Names = ()
    phase: Phase = Phase.READY
    samples: list[Sample] = field(default_factory=list)
    first: int = 0  # the class that it began with
    trial: Trial | None = None
    drawn_under: Card | None = None  # the model that was in use at the last drawing
    headline: tuple[str, str] = ("", "")

    @property
    def labels(self) -> Names:
        return self.class_names or DIGIT_NAMES

    @property
    def rounds(self) -> int:
        return OWN_ROUNDS if 0 < len(self.class_names) <= FEW_CLASSES else ROUNDS

    @property
    def drawings(self) -> int:
        return self.rounds * len(self.labels)

    @property
    def label(self) -> int:
        """What to draw next."""
        return self.label_of(len(self.samples))

    def label_of(self, number: int) -> int:
        return (self.first + number) % len(self.labels)


class GuideFigure(Figure):
    ROOM = QSize(660, 380)

    def __init__(self, minute: Minute) -> None:
        super().__init__(tr("The guided minute"))
        self.minute = minute

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        minute, colours = self.minute, sketch.colours
        area = centred(area, self.ROOM.width() - 4, min(area.height(), 430))
        top, places = rows(area, [0, DOWN * SIDE], 12)
        if minute.phase is Phase.DRAWING:
            prompt, name, count = rows(strip(top, 168), [24, 0, 20])
            sketch.write(prompt, tr("On the pad, draw"), size=LARGE)
            wanted = minute.labels[minute.label]
            sketch.write(name, wanted, MIDDLE, colours.accent, PROMPT_SIZE, bold=True)
            words = tr(
                "{number} of {count}. Press Enter when it is finished.",
                number=len(minute.samples) + 1,
                count=minute.drawings,
            )
            sketch.note(count, words)
        elif minute.trial:
            self._draw_trial(sketch, centred(top, 520, 168), minute.trial)
        else:
            title, note = rows(strip(top, 70), [0, 24])
            sketch.write(title, minute.headline[0], size=HUGE, bold=True)
            sketch.write(note, minute.headline[1], colour=colours.muted)
        for number, place in self._places(places).items():
            self._draw_place(sketch, square(place).adjusted(4, 4, -4, -4), number)

    def _places(self, box: QRectF) -> dict[int, QRectF]:
        """Those in view, by their numbers. With few classes, each has a row; else it scrolls."""
        minute, classes = self.minute, len(self.minute.labels)
        if classes <= DOWN:
            grid = [range(first, minute.drawings, classes) for first in range(classes)]
        else:
            across = min(classes, ACROSS)
            starts = range(0, minute.drawings, across)
            grid = [range(start, min(start + across, minute.drawings)) for start in starts]
            if classes > ACROSS:
                current = min(len(minute.samples), minute.drawings - 1) // across
                first = max(min(current - 1, ceil(minute.drawings / across) - DOWN), 0)
                grid = grid[first : first + DOWN]
        side = min(SIDE, box.height() / len(grid))
        box = centred(box, side * len(grid[0]), side * len(grid))
        return {
            number: place
            for numbers, line in zip(grid, rows(box, [0] * len(grid)), strict=True)
            for number, place in zip(numbers, columns(line, [0] * len(grid[0])), strict=False)
        }

    def _draw_place(self, sketch: Sketch, place: QRectF, number: int) -> None:
        minute, colours = self.minute, sketch.colours
        if number < len(minute.samples):
            sketch.picture(place, minute.samples[number].frame)
            return
        is_next = minute.phase is Phase.DRAWING and number == len(minute.samples)
        sketch.block(place, faded(colours.accent, 0.15) if is_next else colours.track, 5)
        name = minute.labels[minute.label_of(number)]
        name = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
        colour = colours.accent if is_next else colours.neutral
        sketch.write(place.adjusted(2, 0, -2, 0), name, MIDDLE, colour, LARGE + 2, bold=is_next)

    def _draw_trial(self, sketch: Sketch, box: QRectF, trial: Trial) -> None:
        colours, gain = sketch.colours, trial.right_after - trial.right_before
        title, before, after, note = rows(box, [46, 0, 0, 40], 4)
        if gain > 0:
            news = tr("It now reads {count} more of your digits", count=gain)
        elif trial.right_after == trial.count:
            news = tr("It could read your writing already")
        else:
            news = tr("No gain this time; more samples may help")
        sketch.write(title, news, size=LARGE + 4, bold=True)
        for line, name, right, colour in (
            (before, tr("Before"), trial.right_before, colours.neutral),
            (after, tr("After"), trial.right_after, colours.accent),
        ):
            label, track, count, share = columns(line, [54, 0, 70, 52], 8)
            sketch.write(label, name, LEFT)
            sketch.gauge(strip(track, 18), right / trial.count, colour)
            sketch.write(count, tr("{right} of {count}", right=right, count=trial.count), RIGHT)
            sketch.write(share, percent(right / trial.count, 0), RIGHT, size=LARGE, bold=True)
        sketch.note(
            note,
            tr(
                "A fair test: each drawing was read by a copy of the model that had not learned it."
            ),
        )
