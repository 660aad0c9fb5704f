"""Split drawings into digits, numbers and rows. The order of the strokes does not matter."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.ink.framing import Frames, frame_strokes
from digitpad.ink.glyph import Glyph
from digitpad.ink.layout.grouping import Candidate, Scorer, choose, propose
from digitpad.ink.layout.pieces import Bounds, Piece
from digitpad.ink.layout.rows import find_rows
from digitpad.ink.layout.several import are_several
from digitpad.ink.layout.spacing import separators
from digitpad.ink.strokes import Stroke, Strokes, bounding_box

MAX_STROKES = 5_000  # several full pages; sorting them into rows takes longer with each one
_FRAMED_TOGETHER = 256  # small enough for the framing's arrays to stay in the processor's cache


@dataclass(eq=False)
class _Trace(Piece):
    stroke: Stroke

    @classmethod
    def of(cls, stroke: Stroke) -> _Trace:
        return cls(Bounds(*stroke.min(axis=0).tolist(), *stroke.max(axis=0).tolist()), stroke)

    def path(self) -> Stroke:
        return self.stroke


def check_stroke_count(strokes: Strokes) -> None:
    if len(strokes) > MAX_STROKES:
        raise DigitpadError(
            tr(
                "the drawing has {count:,} strokes; the limit is {limit:,}",
                count=len(strokes),
                limit=MAX_STROKES,
            )
        )


def whole_glyphs(drawings: Sequence[Strokes]) -> list[Glyph | None]:
    """Each drawing as one character, or None if it is empty."""
    frames = iter(_frames([strokes for strokes in drawings if strokes]))
    return [
        Glyph(next(frames), bounding_box(s), s, is_several=is_several(s)) if s else None
        for s in drawings
    ]


def is_several(strokes: Strokes) -> bool:
    """Whether a drawing is clearly several digits. Needs no model, and suits every pen move."""
    return len(strokes) > 1 and are_several([_Trace.of(stroke) for stroke in strokes])


class Splitter:
    """Splits drawings, and remembers the last call's work for the strokes that come again.

    On the pad only the stroke under the pen changes, so only its groups are framed and scored anew.
    """

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._traces: dict[bytes, _Trace] = {}
        self._distances: dict[tuple[Piece, Piece], float] = {}
        self._scored: dict[tuple[_Trace, ...], tuple[Frames, float]] = {}

    def split(self, drawings: Sequence[Strokes]) -> list[list[Glyph]]:
        """Each drawing's characters in reading order."""
        traced = self._trace(drawings)
        known, distances = self._distances, {}

        def distance(a: Piece, b: Piece) -> float:
            distances[a, b] = known[a, b] if (a, b) in known else a.distance(b)
            return distances[a, b]

        pages = [[(row, propose(row, distance)) for row in find_rows(t)] for t in traced]
        self._distances = distances
        self._score([c.pieces for page in pages for _, candidates in page for c in candidates])
        glyphs: list[list[Glyph]] = [[] for _ in pages]
        for page, found in zip(pages, glyphs, strict=True):
            for row, candidates in page:
                chosen = choose(candidates, [self._scored[c.pieces][1] for c in candidates])
                before = separators([c.bounds for c in chosen], row.height, first_row=not found)
                found += map(self._glyph, chosen, before, strict=False)
        return glyphs

    def _trace(self, drawings: Sequence[Strokes]) -> list[list[_Trace]]:
        known, self._traces = self._traces, {}
        traced = []
        for strokes in drawings:
            check_stroke_count(strokes)
            keys = [stroke.tobytes() for stroke in strokes]
            traces = [known.get(k) or _Trace.of(s) for k, s in zip(keys, strokes, strict=True)]
            self._traces.update(zip(keys, traces, strict=True))
            traced.append(traces)
        return traced

    def _score(self, groups: list[tuple[_Trace, ...]]) -> None:
        scored = {group: self._scored[group] for group in groups if group in self._scored}
        if new := [group for group in groups if group not in scored]:
            frames = _frames([[trace.stroke for trace in group] for group in new])
            confidences = self._scorer(frames).max(axis=1).tolist()
            scored.update(zip(new, zip(frames, confidences, strict=True), strict=True))
        self._scored = scored

    def _glyph(self, candidate: Candidate[_Trace], before: str) -> Glyph:
        frame, _ = self._scored[candidate.pieces]
        strokes = [trace.stroke for trace in candidate.pieces]
        is_stray = candidate.is_small and not candidate.sign
        return Glyph(frame, candidate.bounds.box, strokes, before, candidate.sign, is_stray)


def _frames(drawings: Sequence[Strokes]) -> Frames:
    starts = range(0, max(len(drawings), 1), _FRAMED_TOGETHER)
    return np.concatenate([frame_strokes(drawings[i : i + _FRAMED_TOGETHER]) for i in starts])
