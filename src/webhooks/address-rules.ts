import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Range = [Address, number];

const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
// Public by its number, but on Azure it leads to the machine's own host.
const AZURE_HOST = ipaddr.parseCIDR('168.63.129.16/32');

/** Whether a webhook for `hostname` may be sent to `address`, given the entries of `webhooks.allow`. */
export function mayCall(hostname: string, address: string, allow: readonly string[]): boolean {
  // An IPv4 address mapped into IPv6 is that IPv4 address.
  const parsed = ipaddr.process(address);
  return (
    isPublic(parsed) ||
    allow.some((entry) => {
      const range = readRange(entry);
      return range ? contains(range, parsed) : plainName(entry) === plainName(hostname);
    })
  );
}

export function isAllowEntry(entry: string): boolean {
  if (readRange(entry)) return true;
  // A mistyped address, such as 10.0.1, must not pass for a host name.
  return /^[\p{L}\p{M}\d_-]+(\.[\p{L}\p{M}\d_-]+)*\.?$/u.test(entry) && /[a-z]/.test(plainName(entry));
}

function isPublic(address: Address): boolean {
  // On a network with only IPv6, every IPv4 receiver is reached through NAT64.
  if (contains(NAT64, address)) return isPublic(ipaddr.fromByteArray(address.toByteArray().slice(12)));
  if (address.range() !== 'unicast') return false;
  return address.kind() === 'ipv4' ? !contains(AZURE_HOST, address) : contains(GLOBAL_UNICAST, address);
}

function readRange(entry: string): Range | undefined {
  // Node's test is the stricter one: ipaddr.js would read 010.1 as 8.0.0.1.
  const family = isIP(entry.split('/')[0]!);
  const cidr = entry.includes('/') ? entry : `${entry}/${family === 4 ? 32 : 128}`;
  return family !== 0 && ipaddr.isValidCIDR(cidr) ? ipaddr.parseCIDR(cidr) : undefined;
}

function contains([base, bits]: Range, address: Address): boolean {
  return base.kind() === address.kind() && address.match(base, bits);
}

function plainName(name: string): string {
  return domainToASCII(name).replace(/\.$/, '');
}
