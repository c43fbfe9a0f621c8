import { GatewayError } from '../core/errors.js';
import { CHARACTERS, shown } from './amounts.js';

/** Unfinished jobs may end, and leave some of what they reserved, at any time. */
const RESERVED_RETRY_SECONDS = 60;

/** Why some work does not fit a budget, in the unit that is short. */
export interface Shortfall {
  unit: string;
  limit: number;
  spent: number;
  reserved: number;
  needed: number;
  /** YYYY-MM. */
  month: string;
}

export function renewalOf(month: string): Date {
  const start = new Date(month);
  start.setUTCMonth(start.getUTCMonth() + 1);
  return start;
}

/** For a cell of a catalog or dataset. What its whole batch needed, and the advice to send less, would mislead. */
export function describeWaitForBudget(left: number, unit: string, renewsAt: string): string {
  return `This month's budget has ${writeAmount(left, unit)} left, which is too little. It renews at ${renewsAt}.`;
}

function writeAmount(amount: number, unit: string): string {
  return `${amount} ${unit === CHARACTERS && amount === 1 ? 'character' : unit}`;
}

/** The refusal, from a shortfall as the scripts give it. */
export function budgetExceeded(json: string, subject = 'The job', freeCharacters = 0): GatewayError {
  const { unit, limit, spent, reserved, needed, month } = JSON.parse(json) as Shortfall;
  const write = (amount: number): string => writeAmount(shown(unit, amount), unit);
  const left = Math.max(0, limit - spent - reserved);
  const renewal = renewalOf(month);
  const renewsAt = renewal.toISOString();
  const untilRenewal = Math.max(1, (renewal.getTime() - Date.now()) / 1000);
  const message = [
    `${subject} needs ${write(needed)}, and ${write(left)} of this month's budget of ${write(limit)} ${unit === CHARACTERS && left !== 1 ? 'are' : 'is'} left.`,
    reserved > 0 && `Unfinished jobs have reserved ${write(reserved)}, and give back what they do not spend.`,
    needed > limit && 'It is more than a whole month allows, so send less or have the budget raised.',
    `The budget renews at ${renewsAt}.`,
  ];
  return new GatewayError('budget_exceeded', message.filter(Boolean).join(' '), {
    renewsAt,
    retryAfterSeconds: spent + needed <= limit ? Math.min(RESERVED_RETRY_SECONDS, untilRenewal) : untilRenewal,
    shortfall: { unit, needed: shown(unit, needed), left: shown(unit, left), freeCharacters },
  });
}
