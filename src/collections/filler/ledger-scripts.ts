import { timings } from '../../core/timings.js';
import { Script } from '../../redis/script.js';
import { AGENDA_KEY } from '../store-keys.js';
import { TURNS } from '../turn.js';

// `wanted` scores each cell by when it is due, and by +inf while it is in a batch. `failures` is a part of it.
const LEDGER = `${TURNS}
local key, member = ARGV[1], ARGV[2]
local fill, wanted, failures = key .. ':fill', key .. ':wanted', key .. ':failures'
local time = now()
local function firstDue() return tonumber(redis.call('ZRANGEBYSCORE', wanted, 0, '(+inf', 'WITHSCORES', 'LIMIT', 0, 1)[2]) end
`;

/** Then: the filler's token or nothing, and triples of a step, its subject and its argument. */
export const APPLY = new Script<1 | null>(
  () => `${LEDGER}
if redis.call('EXISTS', key) == 0 or (ARGV[3] ~= '' and not holds(key .. ':fillers', ARGV[3])) then return nil end
local function count(name, cell, change)
  if change ~= 0 then redis.call('HINCRBY', fill, name .. string.match(cell, '^[^%z]*'), change) end
end
local function schedule(cell, at) count('wanted:', cell, redis.call('ZADD', wanted, at, cell)) end
local function forgive(cell)
  local had = redis.call('HDEL', failures, cell)
  count('failed:', cell, -had)
  return had == 1
end
local function isSent(cell) return redis.call('ZSCORE', wanted, cell) == 'inf' end
local steps = {
  want = function(cell)
    local failed = forgive(cell)
    if not isSent(cell) and (failed or not redis.call('ZSCORE', wanted, cell)) then schedule(cell, time + ${timings.fillBufferMs}) end
  end,
  wake = function(cell) if forgive(cell) and not isSent(cell) then schedule(cell, time) end end,
  again = function(cell) forgive(cell) schedule(cell, time) end,
  send = function(cell) schedule(cell, '+inf') end,
  drop = function(cell) forgive(cell) count('wanted:', cell, -redis.call('ZREM', wanted, cell)) end,
  fail = function(cell, failure) count('failed:', cell, redis.call('HSET', failures, cell, failure)) end,
  delay = function(cell, ms) schedule(cell, time + ms) end,
  hold = function(cell, ms) if not isSent(cell) then schedule(cell, time + ms) end end,
  batch = function(id, record) redis.call('HSET', key .. ':batches', id, record) end,
  cells = function(id, places) redis.call('HSET', key .. ':batch-cells', id, places) end,
  close = function(id) redis.call('HDEL', key .. ':batches', id) redis.call('HDEL', key .. ':batch-cells', id) end,
  note = function(name, value) redis.call('HSET', fill, name, value) end,
}
for i = 4, #ARGV, 3 do steps[ARGV[i]](ARGV[i + 1], ARGV[i + 2]) end
if ARGV[3] == '' then redis.call('ZADD', '${AGENDA_KEY}', 'LT', time, member) end
return 1`,
);

/** Then: a count. Once one cell is due, those that are still waiting for company come too. */
export const READ_DUE = new Script<string[]>(
  () => `${LEDGER}
if (firstDue() or math.huge) > time then return {} end
return redis.call('ZRANGEBYSCORE', wanted, 0, time + ${timings.fillBufferMs}, 'LIMIT', 0, ARGV[3])`,
);

/** Sets the collection's next visit from what is stored, so that no change made during this one is missed. */
export const RESCHEDULE = new Script<null>(
  () => `${LEDGER}
local head = redis.call('HMGET', key, 'version', 'logEnd')
local at = firstDue() or math.huge
if redis.call('EXISTS', key .. ':batches') == 1 then at = time + ${timings.fillPollMs} end
if head[1] and head[1] ~= redis.call('HGET', fill, 'version') then at = time end
if redis.call('LLEN', key .. ':log') > tonumber(head[2] or 0) then at = math.min(at, time + ${timings.turnLeaseMs}) end
if at == math.huge then redis.call('ZREM', '${AGENDA_KEY}', member) else redis.call('ZADD', '${AGENDA_KEY}', at, member) end`,
);

/** ARGV: a count. A collection that is taken comes up again unless its visit ends well. */
export const TAKE_FROM_AGENDA = new Script<string[]>(
  () => `
local due = redis.call('ZRANGEBYSCORE', '${AGENDA_KEY}', 0, now(), 'LIMIT', 0, ARGV[1])
for _, member in ipairs(due) do redis.call('ZADD', '${AGENDA_KEY}', now() + ${timings.turnLeaseMs / 2}, member) end
return due`,
);
