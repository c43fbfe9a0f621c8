import type { PackedPart } from '../../pipeline/divide.js';
import type { Part } from '../../pipeline/part.js';
import { digest } from '../../redis/keys.js';
import { providersFor, type JobSpec } from '../model/spec.js';

/** All that the scheduler knows of a part. It holds no text. */
export interface Ticket {
  /** Whose line it waits in. */
  provider: string;
  /** Where it starts, and starts again when its job is resumed. */
  home: string;
  from?: string;
  to: string;
  /** What it takes from `charactersPerMinute`. 0 until it has been measured for this provider. */
  characters: number;
  /** Present if other parts may travel with it. */
  share?: Share;
  /** The attempts that have failed at this provider. */
  failures?: number;
  /** The most parts that may share its request. It is halved each time that such a request fails. */
  company?: number;
  /** No later provider has its languages. */
  staysHere?: boolean;
  /** The request that has it, and how often its job had ended when that was made. */
  request?: string;
  endings?: number;
  /** Raised each time that the part is replaced, so that a second run of the same attempt stores nothing. */
  revision?: number;
}

/** How much of a request a part takes, in the units of the provider's limits. */
export interface Share {
  /** Equal for parts whose requests differ only in their texts. */
  group: string;
  items: number;
  total: number;
  bytes: number;
  /** The bytes of a request without texts. */
  envelope: number;
}

export function ticketFor({ part, packed, maker }: PackedPart, spec: JobSpec): Ticket {
  const { provider, sizer } = maker;
  const request = maker.request(packed);
  const ticket = { ...unmeasuredTicket(part, provider.name, spec), characters: maker.cost(request) };
  const isFull = packed.length >= sizer.limits.maxArrayLength.max;
  // A part that has met trouble would bring it to the others.
  if (!provider.shareRequests || isFull || part.ceilings || part.isolation || part.alone) return ticket;
  const share = { group: digest(maker.signature), ...maker.sizeOf(request), envelope: sizer.envelopeBytes };
  return { ...ticket, share };
}

/** For a part that is divided when its turn comes. */
export function unmeasuredTicket({ from, to }: Part, provider: string, spec: JobSpec): Ticket {
  return { provider, home: providersFor(spec, to)[0]!, from, to, characters: 0 };
}
