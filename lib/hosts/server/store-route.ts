// The store on disk, read-only. A request names a session and a payload of that session, and never a path.

import type { ServerResponse } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { RecentValues } from '../../core/payload/recent-values';
import { payloadsOf } from '../../core/session/session-store';
import { openHome, type HomeStore } from '../../storage/node/home/home';
import {
  POLL_MS,
  STORE_LIST,
  STORE_ROOT,
  type AddedEvents,
  type ListedSession,
} from '../../storage/served-store';
import { admit } from './admit';
import { reply, type Route } from './http-server';

const SESSION_PATH = new RegExp(
  `^${STORE_ROOT}(?<id>[\\w-]{1,100})/(?:events/(?<cursor>\\d{1,15})|payloads/(?<payload>[0-9a-f]{64})(?:/(?<chunk>\\d{1,9}))?)$`,
);
const SESSIONS_INDEXED = 16;
/** A page that has asked for events within this time is taken to be open still. */
const WATCHED_MS = 2000;

/** The payloads that a session's log names, as far as `cursor`. */
interface Named {
  payloads: Set<string>;
  cursor?: number;
}

export class ServedStores {
  /** The server's own comes first. The others are those of commands that have joined it. */
  private readonly folders: Set<string | undefined>;
  private readonly opened = new RecentValues<HomeStore>(Infinity);
  private readonly named = new RecentValues<Named>(SESSIONS_INDEXED);
  private watchedAt = -Infinity;

  constructor(folder?: string) {
    this.folders = new Set([folder]);
  }

  /** It stays after its command has ended, so that a page which shows one of its sessions goes on working. */
  add(folder: string): void {
    this.folders.add(folder);
  }

  /** Gives a page that is following a session the time to fetch its last events. */
  async drain(): Promise<void> {
    if (performance.now() - this.watchedAt < WATCHED_MS) await delay(2 * POLL_MS);
  }

  readonly route: Route = async (request, response) => {
    const { url = '' } = request;
    if (!url.startsWith(STORE_ROOT)) return false;
    if (await admit(request, response)) {
      send(response, url === STORE_LIST ? await this.list() : await this.read(url));
    }
    return true;
  };

  /** A store that cannot be opened is reported only if it is the server's own. */
  private async homes(): Promise<HomeStore[]> {
    const [own, ...joined] = [...this.folders].map((folder) =>
      this.opened.load(folder ?? '', () => openHome(folder)),
    );
    const homes = await Promise.all([own, ...joined.map((home) => home.catch(() => undefined))]);
    return [...new Map(homes.flatMap((home) => (home ? [[home.folder, home] as const] : []))).values()];
  }

  private async list(): Promise<ListedSession[]> {
    const lists = await Promise.all((await this.homes()).map((home) => home.list()));
    // Two folders may be links to one store.
    return [...new Map(lists.flat().map((session) => [session.id, session])).values()].sort(
      (a, b) => Number(b.isRunning) - Number(a.isRunning) || b.startedAt - a.startedAt,
    );
  }

  private async read(url: string): Promise<object | undefined> {
    const { id, cursor, payload, chunk } = SESSION_PATH.exec(url)?.groups ?? {};
    for (const home of id ? await this.homes() : []) {
      if (!payload) {
        const added: AddedEvents | undefined = await home.read(id, Number(cursor));
        if (!added) continue;
        this.watchedAt = performance.now();
        return added;
      }
      if (await this.names(home, id, payload))
        return chunk ? home.payloads.chunk(payload, Number(chunk)) : home.payloads.record(payload);
    }
  }

  /** The log is asked every time, since the session may have been deleted while another keeps the payload. */
  private async names(home: HomeStore, id: string, payload: string): Promise<boolean> {
    const named = await this.named.load(`${id} ${home.folder}`, async () => ({ payloads: new Set() }));
    const added = await home.read(id, named.cursor);
    if (!added) return false;
    for (const each of payloadsOf(added.events)) named.payloads.add(each);
    named.cursor = added.cursor;
    return named.payloads.has(payload);
  }
}

function send(response: ServerResponse, value: object | undefined): void {
  if (!value) reply(response, 404, 'The store has no such session, or that session names no such text.');
  else if (value instanceof Uint8Array)
    response.writeHead(200, { 'Content-Type': 'application/octet-stream' }).end(value);
  else reply(response, 200, JSON.stringify(value), 'application/json');
}
