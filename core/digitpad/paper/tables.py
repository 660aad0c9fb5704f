"""Arrange a page's tokens in tables: by its ruled lines, or else by how they line up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np

from digitpad.ink.layout.pieces import Bounds
from digitpad.paper.grids import Grid
from digitpad.paper.rows import Token, in_rows

FAR_BELOW = 4.5  # heights: a row that is this far below the last begins another table
FEWEST_ROWS = 3  # of an aligned table with one column; two will do for more


@dataclass(frozen=True)
class Place:
    """A cell of a table."""

    bounds: Bounds
    tokens: list[Token]

    @property
    def text(self) -> str:
        """What was written in a cell matters more than its printed label or its unit."""
        written = [token for token in self.tokens if token.is_written_number]
        return " ".join(token.text for token in written or self.tokens)


type Cells = list[list[Place]]  # [row][column]


def find_tables(tokens: Sequence[Token], grids: list[Grid], slope: float) -> list[Cells]:
    tables, free = [], list(tokens)
    for grid in grids:
        if not free:
            break
        *_, inside = grid.cells(*_middles([token.bounds for token in free]))
        members = [token for token, is_inside in zip(free, inside, strict=True) if is_inside]
        if len(members) > 1 and _is_table(cells := _ruled(members, grid, slope)):
            tables.append(cells)
            free = [token for token, is_inside in zip(free, inside, strict=True) if not is_inside]
    for block in _blocks(in_rows(free, slope)):
        cells = _aligned(block, slope)
        if _is_table(cells) and len(block) >= FEWEST_ROWS - (len(cells[0]) > 1):
            tables.append(cells)
    return sorted(tables, key=lambda table: table[0][0].bounds.top)


def _middles(boxes: Sequence[Bounds]) -> np.ndarray:
    return np.array([(box.x, box.y) for box in boxes]).reshape(-1, 2).T


def _is_table(cells: Cells) -> bool:
    filled = [cell.tokens for row in cells for cell in row if cell.tokens]
    crowded = sum(sum(token.is_written_number for token in cell) > 1 for cell in filled)
    return len(filled) > 1 and crowded <= len(filled) // 4


def _ruled(tokens: list[Token], grid: Grid, slope: float) -> Cells:
    if len(grid.across) > 2:
        tokens = list(_by_boxes(tokens, grid))
    rows, columns, _ = grid.cells(*_middles([token.bounds for token in tokens]))
    column_of = dict(zip(tokens, columns.tolist(), strict=True))
    bands = defaultdict(list)
    for token, row in zip(tokens, rows.tolist(), strict=True):
        bands[row].append(token)
    wanted = range(min(*column_of.values(), 1), max(int(columns.max()) + 1, len(grid.down)))
    cells: Cells = []
    for row in range(min(*bands, 1), max(max(bands) + 1, len(grid.across))):
        lines = in_rows(bands[row], slope)
        # A bill has many lines of writing between two rules; a heading's lines are one cell.
        columns_used = [{column_of[e] for e in line if e.is_written_number} for line in lines]
        if sum(map(len, columns_used)) == len(set().union(*columns_used)):
            lines = [[token for line in lines for token in line]]
        boxes = [grid.cell_bounds(row, column) for column in wanted]
        for line in lines:
            if len(lines) > 1:
                _, top, _, bottom = Bounds.around(line)
                boxes = [box._replace(top=top, bottom=bottom) for box in boxes]
            held = ([token for token in line if column_of[token] == column] for column in wanted)
            cells.append(list(map(Place, boxes, held, strict=True)))
    return cells


def _by_boxes(tokens: list[Token], grid: Grid) -> Iterator[Token]:
    """In a table of several rows, a number with a box for each digit keeps them in their boxes."""
    columns = iter(
        grid.cells(*_middles([box for token in tokens for box in token.digits]))[1].tolist()
    )
    for token in tokens:
        steps = set(np.diff(list(islice(columns, len(token.digits)))).tolist())
        if steps == {1} and token.text.isdigit():
            yield from (
                replace(token, text=d, bounds=box, whole=token)
                for d, box in zip(token.text, token.digits, strict=True)
            )
        else:
            yield token


def _blocks(rows: list[list[Token]]) -> Iterator[list[list[Token]]]:
    """Each run of close rows that hold numbers, with the row of headings above it."""
    block: list[list[Token]] = []
    for above, row in pairwise([[], *rows]):
        is_close = bool(above) and row[0].bounds.y - above[0].bounds.y < FAR_BELOW * max(
            row[0].height, above[0].height
        )
        has_numbers = any(token.is_number for token in row)
        if block and not (is_close and has_numbers):
            yield block
            block = []
        if has_numbers:
            block += [above, row] if is_close and not block and len(above) > 1 else [row]
    if block:
        yield block


def _aligned(rows: list[list[Token]], slope: float) -> Cells:
    """Columns are where numbers stand above one another. Words join them, or make their own."""

    def span(token: Token) -> tuple[float, float]:
        shift, inset = (
            slope * token.bounds.y,
            min(0.2 * token.bounds.width, token.height / 2) - 0.2 * token.height,
        )
        return token.bounds.left + shift + inset, token.bounds.right + shift - inset

    def shared(token: Token, column: tuple[float, float]) -> float:
        return min(span(token)[1], column[1]) - max(span(token)[0], column[0])

    def joined(spans: list[tuple[float, float]]) -> list[tuple[float, float]]:
        columns: list[tuple[float, float]] = []
        for left, right in sorted(spans):
            if columns and left < columns[-1][1]:
                left, right = columns[-1][0], max(right, columns.pop()[1])
            columns.append((left, right))
        return columns

    tokens = [token for row in rows for token in row]
    columns = joined([span(token) for token in tokens if token.is_number])
    columns = sorted(
        columns + joined([span(e) for e in tokens if all(shared(e, c) < 0 for c in columns)])
    )
    cells = []
    for row in rows:
        bounds = Bounds.around(row)
        shift = slope * bounds.y
        line = [Place(bounds._replace(left=a - shift, right=b - shift), []) for a, b in columns]
        for token in row:
            line[int(np.argmax([shared(token, column) for column in columns]))].tokens.append(token)
        cells.append(line)
    return cells
