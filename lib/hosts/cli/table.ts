export interface Column<Row> {
  heading: string;
  cell(row: Row): string;
  isFigure?: boolean;
}

/** A column of numbers, which line up on the right. */
export const figure = <Row>(heading: string, cell: (row: Row) => string): Column<Row> => ({
  heading,
  cell,
  isFigure: true,
});

export function formatTable<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): string {
  const padded = columns.map(({ heading, cell, isFigure }) => {
    const cells = [heading, ...rows.map((row) => cell(row) || '-')];
    const width = cells.reduce((widest, { length }) => Math.max(widest, length), 0);
    return cells.map((text) => (isFigure ? text.padStart(width) : text.padEnd(width)));
  });
  return padded[0]
    .map((_, row) =>
      padded
        .map((cells) => cells[row])
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
