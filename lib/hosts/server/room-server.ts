// The only server that listens beyond this machine. It has one route, the app's static files, and never opens the store.

import { isIP, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { InputError } from '../../core/text/errors';
import { causeOf, codeOf } from '../../storage/node/system-errors';
import { appRoute } from './app-route';
import { listen, publicServerOf } from './http-server';

const EVERY_ADDRESS = '0.0.0.0';

interface Network {
  /** The system's name for it, such as "en0" or "Wi-Fi". */
  name: string;
  address: string;
}

/** Where other computers can reach this one. Nobody wants to type an IPv6 address. */
const ownNetworks = (): Network[] =>
  Object.entries(networkInterfaces()).flatMap(([name, addresses = []]) =>
    addresses
      .filter(({ family, internal }) => family === 'IPv4' && !internal)
      .map(({ address }) => ({ name, address })),
  );

/** Serves the built app in the folder `app`, and gives its URL on each network. */
export async function startRoomServer(
  app: string,
  port: number,
  address = EVERY_ADDRESS,
): Promise<{ url: string; network: string }[]> {
  const own = ownNetworks();
  const networks = address === EVERY_ADDRESS ? own : [{ name: '', address }];
  if (networks.length === 0)
    throw new InputError(
      'This computer is on no network, so nobody could reach it. Connect it, and try again.',
    );
  if (!isIP(address)) throw notOwn(address, own);

  const taken = await listen(publicServerOf([appRoute(app)]), port, address).catch((error: unknown) => {
    if (codeOf(error) === 'EADDRNOTAVAIL') throw notOwn(address, own);
    throw new InputError(
      `Cannot listen on port ${port}: ${causeOf(error)}. Choose another with --port NUMBER.`,
    );
  });
  return networks.map(({ name, address: host }) => ({
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${taken}/`,
    network: name,
  }));
}

function notOwn(address: string, own: Network[]): InputError {
  const choices = own.map((network) => network.address).join(', ') || 'none on any network';
  return new InputError(`"${address}" is not one of this computer's IP addresses. It has ${choices}.`);
}
