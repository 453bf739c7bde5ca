import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight, ListFilter } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { SpendKey } from '@/lib/analysis/spend/spending';
import { keyId } from '@/lib/analysis/spend/view/query';
import type { TableRow } from '@/lib/analysis/spend/view/table';
import type { SpendView } from '@/lib/analysis/spend/view/view';
import { formatInteger } from '@/lib/core/text/format';
import { useSpendStore } from '@/lib/state/spend-store';
import { IconButton, Input, Select, TextButton } from '../ui/controls';
import { Empty } from '../ui/feedback';
import { Pane } from '../ui/pane';
import { columnsOf, KEY_NAMES, type Column } from './columns';
import type { Open } from './open';
import spend from './spend.module.css';
import styles from './table.module.css';
import type { Navigator } from './use-spend-location';

const PAGE_ROWS = 50;
const collator = new Intl.Collator(undefined, { numeric: true });

const searchedText = ({ name, file, project, model, agent }: TableRow): string =>
  [name, file, project, model, agent].join('\n').toLowerCase();

function arrange(rows: TableRow[], search: string, { value }: Column, sign: number): TableRow[] {
  const words = search.toLowerCase().split(/\s+/);
  return rows
    .filter((row) => words.every((word) => !word || searchedText(row).includes(word)))
    .sort((first, second) => {
      const [a, b] = [value(first), value(second)];
      return sign * (typeof a === 'number' ? a - Number(b) : collator.compare(a, String(b)));
    });
}

interface RowsPaneProps extends Navigator {
  view: SpendView;
  onOpen: Open;
}

export function RowsPane({ location, go, adjust, view, onOpen }: RowsPaneProps): ReactNode {
  const { by, filterNames } = view;
  const search = useSpendStore((state) => state.search);
  const columns = useMemo(() => columnsOf(by, filterNames.cause), [by, filterNames.cause]);
  const asked = columns.find(({ id }) => id === location.sort?.replace(/^-/, ''));
  const sorted = asked ?? columns.at(by === 'day' ? 0 : -1)!;
  const sign = asked && !location.sort?.startsWith('-') ? 1 : -1;
  const rows = useMemo(() => arrange(view.rows, search, sorted, sign), [view.rows, search, sorted, sign]);
  const pages = Math.ceil(rows.length / PAGE_ROWS);
  const page = Math.min(location.page ?? 1, pages);
  const first = (page - 1) * PAGE_ROWS;
  const isMinor = (column: Column): true | undefined =>
    column.isMain || column === sorted ? undefined : true;
  const hasSteps = by === 'session' || by === 'tool' || by === 'command';

  function show(change: Parameters<typeof go>[0]): void {
    useSpendStore.setState({ search: '' });
    go({ sort: undefined, ...change });
  }
  function sortBy(column: Column): void {
    const isDescending = column === sorted ? sign > 0 : column.isNumber || column.id === 'started';
    adjust({ sort: `${isDescending ? '-' : ''}${column.id}` });
  }
  function find(text: string): void {
    useSpendStore.setState({ search: text });
    if (location.page) adjust({});
  }

  const title = (
    <>
      Cost by{' '}
      <Select<SpendKey>
        aria-label="Group by"
        value={location.by ?? 'session'}
        options={Object.keys(KEY_NAMES) as SpendKey[]}
        onChange={(key) => show({ by: key })}
      />
    </>
  );
  const actions = (
    <div className={styles.actions}>
      <Input type="search" aria-label="Find rows" placeholder="Find…" value={search} onChange={find} />
      {pages > 1 && (
        <>
          <span role="status">
            {formatInteger(first + 1)}–{formatInteger(Math.min(rows.length, first + PAGE_ROWS))} of{' '}
            {formatInteger(rows.length)}
          </span>
          <IconButton
            quiet
            label="Previous rows"
            disabled={page === 1}
            onClick={() => adjust({ page: page - 1 })}
          >
            <ChevronLeft />
          </IconButton>
          <IconButton
            quiet
            label="Next rows"
            disabled={page === pages}
            onClick={() => adjust({ page: page + 1 })}
          >
            <ChevronRight />
          </IconButton>
        </>
      )}
    </div>
  );
  return (
    <Pane name="Table" title={title} actions={actions}>
      <table className={`${styles.table} ${styles.narrows}`}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                key={column.id}
                data-number={column.isNumber}
                data-minor={isMinor(column)}
                style={{ width: column.width }}
                aria-sort={column === sorted ? (sign > 0 ? 'ascending' : 'descending') : undefined}
              >
                <button type="button" title={column.name} onClick={() => sortBy(column)}>
                  <span>{column.name}</span>
                  {column === sorted && (sign > 0 ? <ArrowUp size={12} /> : <ArrowDown size={12} />)}
                </button>
              </th>
            ))}
            {hasSteps && (
              <th data-number style={{ width: by === 'session' ? 112 : 90 }}>
                Costliest
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.slice(first, first + PAGE_ROWS).map((row) => (
            <tr key={row.key}>
              <th scope="row">
                <button
                  type="button"
                  title={[row.name, row.agent, row.file].filter(Boolean).join('\n')}
                  onClick={() => (row.narrow ? show({ ...row.narrow, by: undefined }) : onOpen(row.key))}
                >
                  <span>{row.name}</span>
                  {row.note && <small>{row.note}</small>}
                </button>
              </th>
              {columns.slice(1).map((column) => (
                <td
                  key={column.id}
                  data-number={column.isNumber}
                  data-minor={isMinor(column)}
                  title={column.id in KEY_NAMES ? String(column.value(row)) : undefined}
                >
                  {column.text(row)}
                </td>
              ))}
              {hasSteps && (
                <td className={styles.links}>
                  <div>
                    {row.target && (
                      <TextButton onClick={() => onOpen(row.target!.session, row.target)}>
                        step {row.target.step}
                      </TextButton>
                    )}
                    {by === 'session' && (
                      <IconButton
                        quiet
                        label="Show only this session"
                        onClick={() => show({ session: keyId(row.key), cause: undefined, by: 'tool' })}
                      >
                        <ListFilter />
                      </IconButton>
                    )}
                  </div>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {(by === 'tool' || by === 'command') && rows.length > 0 && (
        <p className={spend.note}>
          A result is sent again with every request until it leaves the context window, so far more tokens are
          sent than were returned.
        </p>
      )}
      {rows.length === 0 && (
        <Empty>{search ? 'No row has that text.' : `These sessions used no ${by}.`}</Empty>
      )}
    </Pane>
  );
}
