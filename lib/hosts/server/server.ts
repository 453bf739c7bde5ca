import type { Server } from 'node:http';
import { InputError } from '../../core/text/errors';
import { openHome } from '../../storage/node/home/home';
import { causeOf, codeOf } from '../../storage/node/system-errors';
import { appRoute } from './app-route';
import { guestsRoute, joinHost, type Host, type Offer } from './guests';
import { listen, LOOPBACK, serverOf, type Route } from './http-server';
import { spendRoute } from './spend-route';
import { ServedStores } from './store-route';

/** Fixed, because a browser keeps saved sessions apart for each port. */
const DEFAULT_PORT = 7745;
const ANY_PORT = 0;

/** What a command serves beyond the app, at the paths that start with `root`. */
export interface Files {
  root: string;
  route: Route;
}

interface ServerOptions {
  /** The folder of the built workbench. */
  app: string;
  port?: number;
  /** The folder of the store that it shows. By default, the user's. */
  home?: string;
  files?: Files;
  /** If another Spillway has the port, stay and take its place when it stops. A command with `files` always does. */
  isKept?: boolean;
  /** The page could no longer be served, after the server that had the port had stopped. */
  onFault(error: unknown): void;
}

interface RunningServer {
  origin: string;
  isShared: boolean;
  /** Stops serving, once an open page has had a moment to fetch the last events of its session. */
  close(): Promise<void>;
}

/** Serves on the port, or else through the Spillway that is there already, and in its place once that stops. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { app, port = DEFAULT_PORT, home, files, isKept = !!files, onFault } = options;
  const stores = new ServedStores(home);
  const guests = guestsRoute((folder) => stores.add(folder));
  const routes = [spendRoute(home), stores.route, guests, appRoute(app)];
  const server = serverOf(files ? [files.route, ...routes] : routes);
  const filesServer = files && serverOf([files.route]).unref();
  let offer: Offer | undefined;
  let host: Host | undefined;
  let isClosed = false;

  /** Gives the port if it is ours now, and otherwise the server that has it. */
  async function claim(): Promise<number | Host> {
    try {
      return await listen(server, port);
    } catch (error) {
      if (codeOf(error) !== 'EADDRINUSE') throw refusal(port, `${causeOf(error)}.`);
    }
    // The host's connection is what keeps this process running.
    if (filesServer) offer ??= { root: files.root, port: await listen(filesServer, ANY_PORT) };
    const store = await openHome(home).catch(() => undefined);
    host = await joinHost(port, store?.folder, offer);
    if (host && isKept) host.ended.then(claimAgain).catch(onFault);
    else host?.leave();
    // A host that was just stopping has left the port free.
    return host ?? listen(server, port).catch(() => Promise.reject(refusal(port, HELD)));
  }

  async function claimAgain(): Promise<void> {
    if (!isClosed) await claim();
    if (isClosed) release();
  }

  function release(): void {
    host?.leave();
    for (const each of [server, filesServer]) stop(each);
  }

  async function close(): Promise<void> {
    await stores.drain();
    isClosed = true;
    release();
  }

  const claimed = await claim();
  const isShared = typeof claimed !== 'number';
  return { origin: `http://${LOOPBACK}:${isShared ? port : claimed}`, isShared, close };
}

const stop = (server?: Server): void => server?.close().closeAllConnections();

const HELD =
  "it is in use by another program, or by an older Spillway or another user's. Stop that, and try again.";

const refusal = (port: number, cause: string): InputError =>
  new InputError(
    `Cannot listen on port ${port}: ${cause} You can choose another port with --port NUMBER, but a browser keeps ` +
      'saved sessions apart for each port, so those saved on this one will not be listed there.',
  );
