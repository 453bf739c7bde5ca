// The report is the page's own components as plain HTML. It has no script, and so no data but what it shows.

import type { ReactNode } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import type { SpendReport } from '@/lib/analysis/spend/view/report';
import { formatInteger, plural } from '@/lib/core/text/format';
import { Pane } from '../ui/pane';
import { AdviceList } from './advice-list';
import { columnsOf } from './columns';
import styles from './spend.module.css';
import table from './table.module.css';
import { TimeChart } from './time-chart';
import { Totals } from './totals';
import { Treemap } from './treemap';
import { rangeName } from './wording';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

function Table({ by, rows, count }: SpendReport['tables'][number]): ReactNode {
  const columns = columnsOf(by);
  const hint = count > rows.length ? `the costliest ${rows.length} of ${formatInteger(count)}` : undefined;
  return (
    <Pane name={`Cost by ${by}`} hint={hint}>
      <table className={table.table}>
        <thead>
          <tr>
            {columns.map(({ id, name, width, isNumber }) => (
              <th key={id} data-number={isNumber} style={{ width }}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              <th scope="row">{row.name}</th>
              {columns.slice(1).map(({ id, isNumber, text }) => (
                <td key={id} data-number={isNumber}>
                  {text(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Pane>
  );
}

function Report({ report }: { report: SpendReport }): ReactNode {
  const { totals, since, until, isFiltered, priceBasis, chart, tiles, advice, tables, gaps, skipped } =
    report;
  const facts = [
    plural(totals.sessions, isFiltered ? 'chosen session' : 'session'),
    plural(totals.modelCalls, 'model call'),
    rangeName(since, until),
    `at ${priceBasis}, which may differ from the bill`,
  ];
  return (
    <main className={`${styles.page} ${styles.report}`}>
      <div className={styles.strip}>
        <div className={styles.identity}>
          <h1>Where the money goes</h1>
          <p className="muted">{facts.filter(Boolean).join(' · ')}</p>
        </div>
        <Totals totals={totals} isStatic />
      </div>
      <Pane name="Cost over time" hint={`by ${chart.unit}`}>
        <TimeChart chart={chart} />
      </Pane>
      <Pane name="What it paid for" hint="a larger tile cost more">
        <Treemap tiles={tiles} />
      </Pane>
      <Pane name="Advice" hint="largest saving first">
        <AdviceList advice={advice} />
      </Pane>
      {tables.map((each) => (
        <Table key={each.by} {...each} />
      ))}
      <p className={styles.note}>
        {gaps.join(' ')} {skipped > 0 && `It leaves out all or part of ${plural(skipped, 'file')}. `}
        Made with Spillway.
      </p>
    </main>
  );
}

/** The page's style rules, without those that would fetch a font or a picture. */
const pageStyle = (): string =>
  Array.from(document.styleSheets)
    .filter(({ href }) => href?.startsWith(`${location.origin}/`))
    .flatMap(({ cssRules }) => Array.from(cssRules, ({ cssText }) => cssText))
    .filter((rule) => !rule.includes('url('))
    .join('\n');

export const reportHtml = (report: SpendReport): string =>
  `<!doctype html>${renderToStaticMarkup(
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta httpEquiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>Where the money goes · Spillway</title>
        <style>{pageStyle()}</style>
      </head>
      <body>
        <Report report={report} />
      </body>
    </html>,
  )}`;
