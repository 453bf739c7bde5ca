import { hierarchy, treemap, treemapSquarify } from 'd3-hierarchy';
import type { CSSProperties, ReactNode } from 'react';
import { GROUPS, OVERLAPS, type Group, type Tile } from '@/lib/analysis/spend/view/parts';
import { formatPercent } from '@/lib/core/text/format';
import { Empty } from '../ui/feedback';
import styles from './charts.module.css';
import { dollars } from './wording';

/** The shape that the tiles are laid out for. They are then stretched to the room that there is. */
const [WIDTH, HEIGHT] = [480, 200];
/** Tiles below this share of the whole would be too small to point at, so a group's are joined. */
const SMALLEST_SHARE = 0.006;

const COLOURS: Record<Group, string> = {
  overhead: 'var(--system)',
  results: 'var(--results)',
  conversation: 'var(--assistant)',
  output: 'var(--retrieved)',
};

const MEANINGS: Record<Tile['group'], string> = {
  overhead: 'What every request starts with: the system prompt, tool definitions and instruction files.',
  results: 'Each result is charged for every request that carried it.',
  conversation: 'Messages, tool calls, reasoning and summaries, sent again with each request.',
  output: 'What the model wrote.',
  cacheExpiry:
    'The extra cost of sending a conversation again after a pause, once the provider had dropped it from its cache. The tiles include it.',
  compactions: 'The cost of writing summaries, and of filling the cache again. The tiles include it.',
};

/** What each part of the legend means, for those who cannot point at a tile. */
export const PARTS_EXPLAINED = Object.entries({ ...GROUPS, ...OVERLAPS })
  .map(([group, name]) => `${name}: ${MEANINGS[group as Tile['group']]}`)
  .join('\n');

const costOf = (tiles: Tile[]): number => tiles.reduce((sum, { costUsd }) => sum + costUsd, 0);

interface Branch {
  tile?: Tile;
  children?: Branch[];
}

function branchOf(whole: Tile, tiles: Tile[], total: number): Branch {
  const own = tiles.filter(({ group }) => group === whole.group);
  const small = own.filter(({ costUsd }) => costUsd < total * SMALLEST_SHARE);
  const rest = { ...whole, name: `Others (${small.length})`, costUsd: costOf(small) };
  const shown = small.length > 1 ? [...own.slice(0, -small.length), rest] : own;
  return { children: shown.map((tile) => ({ tile })) };
}

/** `tiles` are in order, costliest first. */
export function Treemap({ tiles, onPick }: { tiles: Tile[]; onPick?(tile: Tile): void }): ReactNode {
  const groups = (Object.keys(GROUPS) as Group[])
    .map((group): Tile => {
      const own = tiles.filter((tile) => tile.group === group);
      return { key: group, name: GROUPS[group], group, costUsd: costOf(own), target: own[0]?.target };
    })
    .filter(({ costUsd }) => costUsd > 0)
    .sort((a, b) => b.costUsd - a.costUsd);
  const total = costOf(groups);
  if (total === 0) return <Empty>These sessions cost nothing.</Empty>;

  const root = hierarchy<Branch>({ children: groups.map((group) => branchOf(group, tiles, total)) });
  const leaves = treemap<Branch>()
    .tile(treemapSquarify.ratio(1.3))
    .size([WIDTH, HEIGHT])(root.sum(({ tile }) => tile?.costUsd ?? 0))
    .leaves();
  const Item = onPick ? 'button' : 'span';
  const propsOf = (tile: Tile) => ({
    title: `${tile.name}: ${dollars(tile.costUsd)}, ${formatPercent(tile.costUsd / total)}\n${MEANINGS[tile.group]}`,
    onClick: onPick && (() => onPick(tile)),
  });
  return (
    <div className={styles.treemap}>
      <div className={styles.tiles}>
        {leaves.map(({ data: { tile }, x0, x1, y0, y1 }) => {
          const style = {
            '--colour': COLOURS[tile!.group as Group],
            left: `${(100 * x0) / WIDTH}%`,
            top: `${(100 * y0) / HEIGHT}%`,
            width: `${(100 * (x1 - x0)) / WIDTH}%`,
            height: `${(100 * (y1 - y0)) / HEIGHT}%`,
          };
          return (
            <Item
              key={tile!.key}
              aria-label={onPick && `${tile!.name} ${dollars(tile!.costUsd)}`}
              style={style as CSSProperties}
              {...propsOf(tile!)}
            >
              <span>
                <b>{tile!.name}</b> <span>{dollars(tile!.costUsd)}</span>
              </span>
            </Item>
          );
        })}
      </div>
      <ul className={styles.legend}>
        {[...groups, ...tiles.filter(({ group }) => group in OVERLAPS)].map((tile) => (
          <li key={tile.key}>
            <Item {...propsOf(tile)}>
              {' '}
              {tile.group in GROUPS && <i style={{ background: COLOURS[tile.group as Group] }} />} {tile.name}{' '}
              <b>{tile.group in GROUPS ? formatPercent(tile.costUsd / total) : dollars(tile.costUsd)}</b>
            </Item>
          </li>
        ))}
      </ul>
    </div>
  );
}
