"""Arrange a page's tokens in tables: by its ruled lines, or else by how they line up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice, pairwise

import numpy as np

from digitpad.ink.layout.pieces import Bounds
from digitpad.paper.grids import Grid, stacks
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
    """In reading order."""
    tables, free = [], list(tokens)

    def take(stack: list[Grid]) -> None:
        members = [_inside(free, grid) for grid in stack]
        if sum(map(len, members)) < 2:
            return
        is_tall = len(stack) > 1 or len(stack[0].across) > 2
        parts = (_ruled(*each, slope, is_tall) for each in zip(members, stack, strict=True))
        if _is_table(cells := _of_one_width([row for part in parts for row in part])):
            tables.append(cells)
            taken = set[Token]().union(*members)
            free[:] = [token for token in free if token not in taken]

    for stack in stacks(grids):
        # Rows of boxes that hold one number each are a form's fields, and their numbers stay whole.
        counts = [len(_inside(free, grid)) for grid in stack]
        is_one_table = sum(count > 1 for count in counts) > counts.count(1)
        for part in [stack] if is_one_table else [[grid] for grid in stack]:
            take(part)
    for block in _blocks(in_rows(free, slope)):
        cells = _aligned(block, slope)
        if _is_table(cells) and len(block) >= FEWEST_ROWS - (len(cells[0]) > 1):
            tables.append(cells)
    return _in_reading_order(tables)


def _inside(tokens: list[Token], grid: Grid) -> list[Token]:
    return list(compress(tokens, grid.cells(*_middles([token.bounds for token in tokens]))[2]))


def _of_one_width(rows: Cells) -> Cells:
    """One row of a stack may have writing beyond its last box."""
    width = max(map(len, rows))
    edges = [Place(row[-1].bounds._replace(left=row[-1].bounds.right), []) for row in rows]
    return [row + [edge] * (width - len(row)) for row, edge in zip(rows, edges, strict=True)]


def _in_reading_order(tables: list[Cells]) -> list[Cells]:
    """Tables that stand side by side go from left to right, though one begins a little higher."""
    placed = [(Bounds.around(place for row in table for place in row), table) for table in tables]
    bands: list[list[tuple[Bounds, Cells]]] = []
    for bounds, table in sorted(placed, key=lambda each: each[0].top):
        if not bands or bounds.top > bands[-1][0][0].y:
            bands.append([])
        bands[-1].append((bounds, table))
    return [table for band in bands for _, table in sorted(band, key=lambda each: each[0].left)]


def _middles(boxes: Sequence[Bounds]) -> np.ndarray:
    return np.array([(box.x, box.y) for box in boxes]).reshape(-1, 2).T


def _is_table(cells: Cells) -> bool:
    filled = [cell.tokens for row in cells for cell in row if cell.tokens]
    crowded = sum(sum(token.is_written_number for token in cell) > 1 for cell in filled)
    return len(filled) > 1 and crowded <= len(filled) // 4


def _ruled(tokens: list[Token], grid: Grid, slope: float, is_tall: bool) -> Cells:
    if is_tall:
        tokens = list(_by_boxes(tokens, grid))
    rows, columns, _ = grid.cells(*_middles([token.bounds for token in tokens]))
    column_of = dict(zip(tokens, columns.tolist(), strict=True))
    bands = defaultdict(list)
    for token, row in zip(tokens, rows.tolist(), strict=True):
        bands[row].append(token)
    wanted = range(columns.min(initial=1), max(int(columns.max(initial=0)) + 1, len(grid.down)))
    cells: Cells = []
    for row in range(rows.min(initial=1), max(int(rows.max(initial=0)) + 1, len(grid.across))):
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
        if min(steps, default=0) == 1 and token.text.isdigit():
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
