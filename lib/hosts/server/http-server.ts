import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '../../core/text/errors';
import { CONTENT_POLICY } from './content-policy';

export const LOOPBACK = '127.0.0.1';

/** A web page can point its own name at 127.0.0.1, but not send ours. Any port will do, for tunnels. */
export const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const HEADERS = {
  // Pages carry the policy too, but only a header can forbid framing.
  'Content-Security-Policy': `${CONTENT_POLICY}; frame-ancestors 'none'`,
  // With these two, a page may share memory between threads, so a model in the browser can use several cores.
  // `require-corp` would block the request that tells whether a model's server is up.
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'credentialless',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

/** Answers a request if it is the route's own, and says whether it did. */
export type Route = (request: IncomingMessage, response: ServerResponse) => Promise<boolean>;

const refuseOtherHosts: Route = async (request, response) => {
  if (OWN_HOST.test(request.headers.host ?? '')) return false;
  reply(response, 403, `Spillway answers only to ${LOOPBACK} and localhost.`);
  return true;
};

/** A server for this machine alone, which offers each request to its routes in turn. */
export const serverOf = (routes: Route[]): Server => publicServerOf([refuseOtherHosts, ...routes]);

/** It answers to any host name, so its routes must hold nothing of the user's. */
export function publicServerOf(routes: Route[]): Server {
  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    for (const route of routes) if (await route(request, response)) return;
    reply(response, 404, 'There is no such file.');
  }

  return createServer((request, response) => {
    respond(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else reply(response, 500, messageOf(error));
    });
  });
}

/** Gives the port, which for 0 is any free one. */
export async function listen(server: Server, port: number, address = LOOPBACK): Promise<number> {
  await once(server.listen(port, address), 'listening');
  return (server.address() as AddressInfo).port;
}

export function reply(response: ServerResponse, status: number, body: string, type = 'text/plain'): void {
  response.writeHead(status, { 'Content-Type': `${type}; charset=utf-8` }).end(body);
}
