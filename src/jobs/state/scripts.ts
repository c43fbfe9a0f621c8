import { sharedKey } from '../../redis/keys.js';
import { RESERVED_KEY } from '../../redis/memory-budget.js';
import { Script } from '../../redis/script.js';

export const AGENDA_KEY = sharedKey('agenda');
export const OUTBOX_KEY = sharedKey('outbox');
export const ENDINGS_CHANNEL = sharedKey('endings');

// Long enough for any retry of a request, and short enough not to surprise a caller who reuses keys.
const IDEMPOTENCY_MS = 24 * 3600 * 1000;

/**
 * Every change to a job is one of these scripts, and each is harmless when run twice. They all start with the tenant,
 * its key prefix and the job's id. A job's keys:
 *
 *   job           the record: spec, status, counters
 *   job:work      source chunks, unsent parts, outcomes, detected languages; dropped on completion
 *   job:output    the finished translations
 *   job:queued    the window: parts that are, or must be put, in a provider's queue, as part id -> route
 *   job:pending   follow-up parts waiting for the window, as "id:route"; planned ones are just a range of ids
 *   job:held      follow-up parts waiting for detection
 *   job:label     the digest of an ended job's label, for finding its index once the record has lapsed
 *
 * A full Redis refuses a script whose first write could take memory. Those that lead to freeing some begin by removing.
 */
const PRELUDE = `
local tenant, prefix, id = ARGV[1], ARGV[2], ARGV[3]
local job = prefix .. ':job:' .. id
local work, output, queued, pending, held = job .. ':work', job .. ':output', job .. ':queued', job .. ':pending', job .. ':held'
local agenda, agendaEntry = '${AGENDA_KEY}', tenant .. ':' .. id

local function field(name) return redis.call('HGET', job, name) end
local function number(name) return tonumber(field(name) or 0) end
local function isActive(status) return status == 'queued' or status == 'running' end
local function busyJobs() return '${sharedKey('busy')}:' .. field('provider') end
local function backlog() return redis.call('ZCARD', prefix .. ':jobs:queued') + redis.call('ZCARD', prefix .. ':jobs:running') end

local function indexes(label) return ipairs({ prefix .. ':jobs:', label and prefix .. ':jobs:' .. label .. ':' or nil }) end

local function setStatus(status)
  local old, label, sequence = unpack(redis.call('HMGET', job, 'status', 'label', 'sequence'))
  for _, index in indexes(label) do
    if old then redis.call('ZREM', index .. old, id) end
    redis.call('ZADD', index .. status, sequence, id)
  end
  redis.call('HSET', job, 'status', status)
  if isActive(status) ~= isActive(old) then
    redis.call(isActive(status) and 'INCRBY' or 'DECRBY', '${RESERVED_KEY}', number('outputBytes'))
  end
end

local function takeWaiting()
  local entry = redis.call('LPOP', pending)
  if entry then return string.match(entry, '(%d+):(%d+)') end
  if number('taken') < number('released') then return redis.call('HINCRBY', job, 'taken', 1), 0 end
end

-- Tops up the window, which the jobs that have parts waiting share, so that a newcomer is never far from its turn.
-- Gives whether the job is ready to assemble, and the parts to queue: the new ones, or with "all" the whole window.
local function advance(all)
  if not isActive(field('status')) then return { 0, {} } end
  if number('done') == number('total') then return { 1, {} } end
  local size, busy, route, added = redis.call('HLEN', queued), busyJobs(), number('route'), {}
  if size == 0 and redis.call('EXISTS', pending) == 0 and number('taken') == number('released') then
    redis.call('HSET', job, 'released', field('planned'))
    if redis.call('EXISTS', held) == 1 then redis.call('RENAME', held, pending) end
  end
  local others = redis.call('SCARD', busy) - redis.call('SISMEMBER', busy, job)
  for _ = size + 1, math.ceil(number('window:' .. route) / (others + 1)) do
    local part, partRoute = takeWaiting()
    if not part then break end
    partRoute = math.max(route, tonumber(partRoute))
    redis.call('HSET', queued, part, partRoute)
    table.insert(added, part)
    table.insert(added, partRoute)
  end
  local waiting = redis.call('EXISTS', pending) == 1 or number('taken') < number('released')
  redis.call(waiting and 'SADD' or 'SREM', busy, job)
  return { 0, all and redis.call('HGETALL', queued) or added }
end

local function idempotentJob(key)
  local earlier = key ~= '' and redis.call('HMGET', key, 'job', 'fingerprint')
  if earlier and earlier[1] and redis.call('EXISTS', prefix .. ':job:' .. earlier[1]) == 1 then return earlier end
end

local function schedule(afterMs)
  local deadline = now() + number('deadlineMs')
  redis.call('HSET', job, 'deadline', deadline)
  redis.call('ZADD', agenda, math.min(deadline, now() + afterMs), agendaEntry)
end
`;

function jobScript<Reply>(body: string): Script<Reply> {
  return new Script<Reply>(PRELUDE + body);
}

export type AdvanceReply = [ready: number, partsAndRoutes: (string | number)[]];
export type AdmissionReply = ['earlier', id: string, fingerprint: string] | ['full'] | ['open'];

/** Arguments: the idempotency key, the backlog limit. */
export const ADMIT = jobScript<AdmissionReply>(`
local earlier = idempotentJob(ARGV[4])
if earlier then return { 'earlier', earlier[1], earlier[2] } end
return { backlog() >= tonumber(ARGV[5]) and 'full' or 'open' }
`);

/** Arguments: fields and values of the work hash. They lapse unless the job is created. */
export const STAGE = jobScript<void>(`
if redis.call('EXISTS', job) == 1 then return end
redis.call('HSET', work, unpack(ARGV, 4))
redis.call('EXPIRE', work, 3600)
`);

/** Arguments: those of ADMIT, the fingerprint, the number of staged fields, then the record's fields and values. */
export const CREATE = jobScript<Exclude<AdmissionReply, ['open']> | ['lost'] | ['created', AdvanceReply]>(`
if redis.call('EXISTS', job) == 1 then return { 'created', advance(true) } end
local earlier = idempotentJob(ARGV[4])
local refusal = earlier and { 'earlier', earlier[1], earlier[2] }
  or backlog() >= tonumber(ARGV[5]) and { 'full' }
  or redis.call('HLEN', work) ~= tonumber(ARGV[7]) and { 'lost' }
if refusal then
  redis.call('UNLINK', work)
  return refusal
end
redis.call('HSET', job, 'sequence', redis.call('INCR', prefix .. ':jobs:sequence'), 'createdAt', now(), unpack(ARGV, 8))
redis.call('PERSIST', work)
setStatus('queued')
schedule(5000)
if ARGV[4] ~= '' then
  redis.call('HSET', ARGV[4], 'job', id, 'fingerprint', ARGV[6])
  redis.call('PEXPIRE', ARGV[4], ${IDEMPOTENCY_MS})
end
return { 'created', advance(false) }
`);

/** Drops what was staged for a job that was not created. */
export const UNSTAGE = jobScript<void>(`if redis.call('EXISTS', job) == 0 then redis.call('UNLINK', work) end`);

export const ADVANCE = jobScript<AdvanceReply>('return advance(true)');

/** Arguments: the part, its route. Gives nothing for a job that has ended, and no part if this entry is spent. */
export const BEGIN = jobScript<null | [spec: Buffer, route: number, part?: Buffer, revision?: number, stuck?: number]>(`
local status = field('status')
if not isActive(status) then return nil end
if status == 'queued' then setStatus('running') end
if redis.call('HGET', queued, ARGV[4]) ~= ARGV[5] then return { field('spec'), number('route') } end
local part, revision = unpack(redis.call('HMGET', work, 'part:' .. ARGV[4], 'revision:' .. ARGV[4]))
local spec, route, stuck = unpack(redis.call('HMGET', job, 'spec', 'route', 'stuck:' .. ARGV[5]))
return { spec, tonumber(route or 0), part, tonumber(revision or 0), tonumber(stuck or 0) }
`);

/**
 * Arguments: the change as JSON, the outcomes, the remainder, then the follow-up parts. It is kept even if the job has
 * failed or been cancelled meanwhile: it was paid for, and a resume must not send it again.
 */
export const COMMIT = jobScript<AdvanceReply>(`
local change, status = cjson.decode(ARGV[4]), field('status')
if not status or status == 'completed' then return { 0, {} } end
if change.part then
  local partField, revisionField = 'part:' .. change.part, 'revision:' .. change.part
  local revision = tonumber(redis.call('HGET', work, revisionField) or 0)
  if redis.call('HEXISTS', work, partField) == 0 or revision ~= change.revision then return advance(true) end
  if ARGV[6] == '' then
    redis.call('HDEL', work, partField, revisionField)
    redis.call('HDEL', queued, change.part)
    redis.call('HINCRBY', job, 'done', 1)
  else
    redis.call('HSET', work, partField, ARGV[6], revisionField, revision + 1)
  end
end
if ARGV[5] ~= '' then
  local index = redis.call('HINCRBY', job, 'outcomes:' .. change.to, 1) - 1
  redis.call('HSET', work, 'outcomes:' .. change.to .. ':' .. index, ARGV[5])
end
for item, votes in pairs(change.votes) do
  redis.call('HSET', work, 'language:' .. item, votes .. (redis.call('HGET', work, 'language:' .. item) or ''))
end
for counter, amount in pairs(change.counters) do redis.call('HINCRBY', job, counter, amount) end
local firstId = redis.call('HINCRBY', job, 'total', #change.held) - #change.held
for index = #change.held, 1, -1 do
  redis.call('HSET', work, 'part:' .. (firstId + index), ARGV[6 + index])
  redis.call('LPUSH', change.held[index] and held or pending, (firstId + index) .. ':' .. change.route)
end
return advance(false)
`);

/** Arguments: counters and amounts. */
export const COUNT = jobScript<void>(`
if redis.call('EXISTS', job) == 0 then return end
for index = 4, #ARGV, 2 do redis.call('HINCRBY', job, ARGV[index], ARGV[index + 1]) end
`);

/** Arguments: the part, its new route, and 1 if the job's other parts must follow. */
export const REROUTE = jobScript<AdvanceReply>(`
if redis.call('HEXISTS', queued, ARGV[4]) == 1 then
  redis.call('HSET', queued, ARGV[4], ARGV[5])
  if ARGV[6] == '1' then redis.call('HSET', job, 'route', math.max(number('route'), tonumber(ARGV[5]))) end
end
return advance(true)
`);

/** Arguments: fields and values of the output hash. */
export const WRITE_OUTPUT = jobScript<void>(`
if isActive(field('status')) then redis.call('HSET', output, unpack(ARGV, 4)) end
`);

/**
 * Arguments: the status, the number of earlier endings or '' for any, how many fields and values of the record follow,
 * those, then the same for the output hash. Gives nothing if the job had ended, else its event's id, if any.
 */
export const END = jobScript<string | null>(`
local status, endings = unpack(redis.call('HMGET', job, 'status', 'endings'))
if not isActive(status) or (ARGV[5] ~= '' and ARGV[5] ~= (endings or '0')) then return nil end
redis.call('SREM', busyJobs(), job)
local expiresAt = now() + number('retentionMs')
redis.call('HSET', job, 'finishedAt', now(), 'expiresAt', expiresAt, unpack(ARGV, 7, 6 + ARGV[6]))
if #ARGV > 6 + ARGV[6] then redis.call('HSET', output, unpack(ARGV, 7 + ARGV[6])) end
setStatus(ARGV[4])
local ending = redis.call('HINCRBY', job, 'endings', 1)
if ARGV[4] == 'completed' then redis.call('UNLINK', work) else redis.call('UNLINK', output) end
if field('label') then redis.call('SET', job .. ':label', field('label')) end
redis.call('ZADD', agenda, expiresAt, agendaEntry)
redis.call('PUBLISH', '${ENDINGS_CHANNEL}', id)
local event = field('webhook') == '1' and agendaEntry .. ':' .. ending or ''
if event ~= '' then redis.call('HSET', '${OUTBOX_KEY}', event, cjson.encode(redis.call('HGETALL', job))) end
-- The agenda erases a job; this takes its text even while no gateway runs.
for _, key in ipairs({ job, work, output }) do redis.call('PEXPIREAT', key, expiresAt) end
return event
`);

/** Gives nothing unless the job had failed or been cancelled. Waiting parts go back to its first provider. */
export const RESUME = jobScript<AdvanceReply | null>(`
local status = field('status')
if (status ~= 'failed' and status ~= 'cancelled') or redis.call('EXISTS', work) == 0 then return nil end
for _, key in ipairs({ job, work }) do redis.call('PERSIST', key) end
redis.call('HDEL', job, 'error', 'finishedAt', 'expiresAt', 'route')
for _, list in ipairs({ pending, held }) do
  for _ = 1, redis.call('LLEN', list) do
    redis.call('RPUSH', list, string.match(redis.call('LPOP', list), '%d+') .. ':0')
  end
end
setStatus('queued')
schedule(1000)
return advance(true)
`);

/** Arguments: 1 to erase it only if its retention has run out. Gives whether it is gone. */
export const ERASE = jobScript<number>(`
if isActive(field('status')) or (ARGV[4] == '1' and number('expiresAt') > now()) then return 0 end
for _, index in indexes(redis.call('GET', job .. ':label')) do
  for _, status in ipairs({ 'completed', 'failed', 'cancelled' }) do redis.call('ZREM', index .. status, id) end
end
redis.call('ZREM', agenda, agendaEntry)
redis.call('UNLINK', job, work, output, queued, pending, held, job .. ':label')
return 1
`);

/**
 * Arguments: when to look at the job again if nothing is due sooner. Gives what it needs now: to be erased, to be
 * failed for its deadline, or only to have its window checked.
 */
export const REVIEW = jobScript<'expired' | 'overdue' | 'active' | 'kept'>(`
local active = isActive(field('status'))
local due = number(active and 'deadline' or 'expiresAt')
if due <= now() then return active and 'overdue' or 'expired' end
redis.call('ZADD', agenda, active and math.min(due, now() + tonumber(ARGV[4])) or due, agendaEntry)
return active and 'active' or 'kept'
`);
