import ipaddr from 'ipaddr.js';
import { withoutBrackets } from '../core/hosts.js';

/** Whether a host name or address can only mean this machine. */
export function isLoopback(host: string): boolean {
  const bare = withoutBrackets(host.toLowerCase());
  return bare === 'localhost' || (ipaddr.isValid(bare) && ipaddr.process(bare).range() === 'loopback');
}
