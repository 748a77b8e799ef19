import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const LOCAL_RANGES = ['loopback', 'private', 'uniqueLocal', 'linkLocal'];
const WITH_PORT = /^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/;

/** Returns a key that is the same for all requests of one client. `proxies` is how many stand before the server. */
export function clientOf(peer: string, forwardedFor: string | undefined, proxies: number | undefined): string {
  const hops = proxies ?? (isLocal(peer) ? 1 : 0);
  // Each proxy adds its own peer at the end. What stands before those entries is the client's own claim.
  const entry = hops > 0 ? forwardedFor?.split(',').slice(-hops)[0] : undefined;
  const address = addressIn(entry ?? '') ?? addressIn(peer);
  if (!address) return 'unknown';
  // One household or machine has a whole /64 to choose from.
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}

export function isLocal(peer: string): boolean {
  return LOCAL_RANGES.includes(addressIn(peer)?.range() ?? '');
}

function addressIn(entry: string): Address | undefined {
  const text = entry.trim().replace(WITH_PORT, '$1$2').split('%')[0] ?? '';
  // The library alone would take "12" and "0x7f.1" for addresses.
  return isIP(text) && ipaddr.isValid(text) ? ipaddr.process(text) : undefined;
}
