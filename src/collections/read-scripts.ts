import { Script } from '../redis/script.js';
import { AFTER_FLAGS } from './encoding.js';

const MAX_REPLY_BYTES = 1 << 20;

/** ARGV: the collection's key, and a version or nothing for the head. */
export const OPEN = new Script<[head: string, counts: string, record: string | null, settings: string | null] | null>(`
local key = ARGV[1]
local head = redis.call('HMGET', key, 'version', 'counts')
if not head[1] then return nil end
local version = ARGV[2] or head[1]
local settings = redis.call('ZREVRANGEBYSCORE', key .. ':settings', version, 0, 'LIMIT', 0, 1)[1]
return { head[1], head[2], redis.call('HGET', key .. ':versions', version), settings or false }`);

// A reader takes no lock, since revisions never change. It only has to notice that its collection has gone.
const READING = `
local key, version, stamp = ARGV[1], ARGV[2], ARGV[3]
local record = redis.call('HGET', key .. ':versions', version)
if not record or not string.find(record, stamp, 1, true) then return nil end
`;

/** Then: the encoded version, and pairs of a shelf and a place. Answers as many as fit. */
export const LOOK_UP = new Script<(string | null)[] | null>(`${READING}
local found, bytes = {}, 0
for i = 5, #ARGV, 2 do
  local place = ARGV[i + 1]
  local member = redis.call('ZREVRANGEBYLEX', key .. ARGV[i], '(' .. place .. ARGV[4] .. '${AFTER_FLAGS}', '[' .. place, 'LIMIT', 0, 1)[1]
  found[#found + 1] = member or false
  bytes = bytes + #(member or '')
  if bytes > ${MAX_REPLY_BYTES} then break end
end
return found`);

/** Then: a shelf, the command, its two bounds and a count. Answers as many revisions as fit. */
export const RANGE = new Script<string[] | null>(`${READING}
local found, bytes, from = {}, 0, ARGV[6]
while #found < tonumber(ARGV[8]) and bytes < ${MAX_REPLY_BYTES} do
  local members = redis.call(ARGV[5], key .. ARGV[4], from, ARGV[7], 'LIMIT', 0, 25)
  if #members == 0 then break end
  for _, member in ipairs(members) do
    found[#found + 1] = member
    bytes = bytes + #member
  end
  from = '(' .. members[#members]
end
return found`);

/** Then: the first and last position. */
export const READ_LOG = new Script<string[] | null>(`${READING}
return redis.call('LRANGE', key .. ':log', ARGV[4], ARGV[5])`);

/** Then: versions. */
export const READ_VERSIONS = new Script<string[] | null>(`${READING}
return redis.call('HMGET', key .. ':versions', unpack(ARGV, 4))`);
