import { timings } from '../core/timings.js';
import { Script } from '../redis/script.js';
import { AFTER_FLAGS } from './encoding.js';
import { AGENDA_KEY, VERSIONS_CHANNEL } from './store-keys.js';
import { TURNS } from './turn.js';

/** Each answers nil, and does nothing, if the turn has passed to another writer. */
const WRITING = `${TURNS}
local key, token, member = ARGV[1], ARGV[2], ARGV[3]
if not holds(key .. ':writers', token) then return nil end
local log = key .. ':log'
`;

/** The last lines of the log, where they belong to no version. */
export const READ_STAGED = new Script<string[] | null>(`${WRITING}
local count = redis.call('LLEN', log) - tonumber(redis.call('HGET', key, 'logEnd') or 0)
return count > 0 and redis.call('LRANGE', log, -math.min(count, tonumber(ARGV[4])), -1) or {}`);

/** Then: the log's last line, and for each line to take back, a shelf and a place with its version. */
export const UNSTAGE = new Script<1 | null>(`${WRITING}
if redis.call('LINDEX', log, -1) ~= ARGV[4] then return nil end
for i = 5, #ARGV, 2 do
  redis.call('ZREMRANGEBYLEX', key .. ARGV[i], '[' .. ARGV[i + 1], '(' .. ARGV[i + 1] .. '${AFTER_FLAGS}')
  if redis.call('EXISTS', key .. ARGV[i]) == 0 then redis.call('SREM', key .. ':shelves', ARGV[i]) end
  redis.call('RPOP', log)
end
return 1`);

/**
 * Then: the log's length so far, the ending as JSON or nothing, and for each revision a shelf, a member and a line.
 * The length shows whether Redis has lost earlier steps. Until the ending moves the head, no reader looks at any of it.
 */
export const STAGE = new Script<1 | null>(
  () => `${WRITING}
if redis.call('LLEN', log) ~= tonumber(ARGV[4]) then return nil end
local ending = ARGV[5] ~= '' and cjson.decode(ARGV[5])
if ending and tonumber(redis.call('HGET', key, 'version') or 0) ~= ending.version - 1 then return nil end
local shelves = {}
for i = 6, #ARGV, 3 do
  if not shelves[ARGV[i]] then shelves[ARGV[i]] = redis.call('SADD', key .. ':shelves', ARGV[i]) end
  redis.call('RPUSH', log, ARGV[i + 2])
  redis.call('ZADD', key .. ARGV[i], 0, ARGV[i + 1])
end
if not ending then
  redis.call('ZADD', '${AGENDA_KEY}', 'LT', now() + ${timings.turnLeaseMs}, member)
  return 1
end
redis.call('HSET', key .. ':versions', ending.version, ending.record)
if ending.settings then redis.call('ZADD', key .. ':settings', ending.version, ending.settings) end
redis.call('HSET', key, 'version', ending.version, 'logEnd', redis.call('LLEN', log), 'counts', ending.counts)
redis.call('SADD', ending.namesKey, ending.name)
redis.call('ZADD', '${AGENDA_KEY}', 'LT', now(), member)
redis.call('PUBLISH', '${VERSIONS_CHANNEL}', ending.announcement)
leave(key .. ':writers', token)
return 1`,
);

/** Then: the key of the names, the name and the announcement. Ending the filler's turn stops a visit under way. */
export const DELETE = new Script<number | null>(`${WRITING}
local existed = redis.call('DEL', key)
for _, shelf in ipairs(redis.call('SMEMBERS', key .. ':shelves')) do redis.call('UNLINK', key .. shelf) end
for part in string.gmatch('shelves log versions settings fill wanted failures batches batch-cells fillers fillers:leases', '%S+') do
  redis.call('UNLINK', key .. ':' .. part)
end
redis.call('SREM', ARGV[4], ARGV[5])
redis.call('ZREM', '${AGENDA_KEY}', member)
if existed == 1 then redis.call('PUBLISH', '${VERSIONS_CHANNEL}', ARGV[6]) end
return existed`);
