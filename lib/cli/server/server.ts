import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { InputError, messageOf } from '../../text/errors';
import { cannot, codeOf } from '../system-errors';
import { note } from '../terminal';
import { CONTENT_POLICY } from './content-policy';

const LOOPBACK = '127.0.0.1';
/** Fixed, because a browser keeps saved sessions apart for each port. */
const DEFAULT_PORT = 7745;
const ANY_PORT = 0;
const SPARE_PORTS = [1, 2, 3, 4].map((offset) => DEFAULT_PORT + offset);

/** A web page can point its own name at 127.0.0.1, but not send ours. Any port will do, for tunnels. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const HEADERS = {
  // Pages carry the policy too, but only a header can forbid framing.
  'Content-Security-Policy': `${CONTENT_POLICY}; frame-ancestors 'none'`,
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

/** Answers a request if its path is the route's own, and says whether it did. */
export type Route = (path: string, response: ServerResponse) => Promise<boolean>;

interface ServerOptions {
  /** The folder of the built workbench. */
  app: string;
  port?: number;
  route?: Route;
}

/** Gives the server's origin once it is listening. */
export async function startServer({ app, port, route }: ServerOptions): Promise<string> {
  if (!existsSync(join(app, 'index.html'))) {
    throw new InputError(`The app is not built: ${app} has no index.html. Run "npm run build" first.`);
  }
  const serveApp = sirv(app, {
    // Looks files up as they are asked for, so that a rebuild does not break a running server.
    dev: true,
    etag: true,
    setHeaders(response, path) {
      if (path.startsWith('/_next/static/'))
        response.setHeader('Cache-Control', 'max-age=31536000, immutable');
    },
  });

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    if (!OWN_HOST.test(request.headers.host ?? '')) {
      return reply(response, 403, `Spillway answers only to ${LOOPBACK} and localhost.`);
    }
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      return reply(response.setHeader('Allow', 'GET, HEAD'), 405, 'This server only serves files.');
    }
    if (await route?.((request.url ?? '').split('?')[0], response)) return;
    serveApp(request, response, () => void replyNotFound(response, app));
  }

  const server = createServer((request, response) => {
    respond(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else reply(response, 500, messageOf(error));
    });
  });
  if (port === undefined) await listenNearDefault(server);
  else await listen(server, port).catch(cannot(`listen on port ${port}`));
  return `http://${addressOf(server).address}:${addressOf(server).port}`;
}

const listen = (server: Server, port: number): Promise<unknown> =>
  once(server.listen(port, LOOPBACK), 'listening');

const addressOf = (server: Server): AddressInfo => server.address() as AddressInfo;

async function listenNearDefault(server: Server): Promise<void> {
  for (const port of [DEFAULT_PORT, ...SPARE_PORTS, ANY_PORT]) {
    await listen(server, port).catch((error: unknown) => {
      // Windows reserves ranges of ports, and refuses them with EACCES.
      const isTaken = codeOf(error) === 'EADDRINUSE' || codeOf(error) === 'EACCES';
      if (!isTaken || port === ANY_PORT) cannot(`listen on ${LOOPBACK}`)(error);
    });
    if (server.listening) break;
  }
  const { port } = addressOf(server);
  if (port === DEFAULT_PORT) return;
  note(
    `Port ${DEFAULT_PORT} is in use, so this is port ${port}. ` +
      `Browsers store data by port: sessions saved on ${DEFAULT_PORT} are not listed here.`,
  );
}

function reply(response: ServerResponse, status: number, body: string, type = 'text/plain'): void {
  response.writeHead(status, { 'Content-Type': `${type}; charset=utf-8` }).end(body);
}

async function replyNotFound(response: ServerResponse, app: string): Promise<void> {
  const page = await readFile(join(app, '404.html'), 'utf8').catch(() => 'There is no such page.');
  reply(response, 404, page, 'text/html');
}
