import type { ReactNode } from 'react';
import { formatBytes, formatInteger } from '@/lib/core/text/format';
import { Term } from '../ui/term';
import { ExampleChart, LAYER_NAMES, momentColour } from './example-chart';
import run from './example-run.json';
import styles from './example.module.css';

const STORY = [
  <>
    <b>A tool returns a {formatBytes(run.log.bytes)} log of events.</b> That is far more than the model can
    read at once.
  </>,
  <>
    <b>Spillway stores it.</b> The model gets a <Term name="pointer">pointer</Term> instead: a note of{' '}
    {formatInteger(run.log.pointerTokens)} <Term name="token">tokens</Term> that quotes the unusual lines.
  </>,
  <>
    <b>The agent reads back only what it needs.</b> Each pink arrow is one such read.
  </>,
  <>
    <b>As the limit nears, a summary replaces older steps,</b> and the agent goes on to the correct answer.
  </>,
];

/** The run that "Run the example" starts, as a picture with its story. */
export function Example(): ReactNode {
  return (
    <section className={styles.example} aria-labelledby="example">
      <div className={styles.header}>
        <h2 id="example">Example: an agent finds out why a shop’s checkout is failing</h2>
        <ul className={styles.legend} aria-label="Colours">
          {Object.entries(LAYER_NAMES).map(([layer, name]) => (
            <li key={layer}>
              <i style={{ background: `var(--${layer})` }} />
              {name}
            </li>
          ))}
        </ul>
      </div>
      <ExampleChart />
      <div className={styles.story}>
        <ol>
          {STORY.map((text, index) => (
            <li key={index}>
              <i style={{ background: momentColour(index) }}>{index + 1}</i>
              <p>{text}</p>
            </li>
          ))}
        </ol>
        <p>
          This is a run on a made-up outage, with the limit set low. Fixed rules play the model’s part here,
          and a real model can take their place.
        </p>
      </div>
    </section>
  );
}
