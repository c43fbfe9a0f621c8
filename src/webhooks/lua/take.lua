--[[
  Moves the line's first delivery, if it is due, into the hold of a queue entry. Gives JSON: `held` and the new `head`,
  or `waitMs` if the entry should come back instead.
  Keys: those of line.lua, and the entry's fence.
  Arguments: those of line.lua, the entry's id, its fence, the token that the caller put there, the entry's earliest time.
]]
--@include line.lua

local entry, fence, token, notBefore = unpack(ARGV, 5)
local comeBack = cjson.encode({ waitMs = 0 })
if redis.call('GET', fence) ~= token then return comeBack end
redis.call('DEL', fence)
if now() < tonumber(notBefore) then return cjson.encode({ waitMs = notBefore - now() }) end

local function read(id)
  local round, tries, url, body, trace = unpack(redis.call('HMGET', records .. id, 'round', 'tries', 'url', 'body', 'trace'))
  body = redis.call('GET', records .. id .. ':early') or body
  return url and { id = id, round = tonumber(round), earlierAttempts = tonumber(tries), url = url, body = body,
    trace = trace and cjson.decode(trace) or nil }
end

-- An entry that was interrupted carries on with what it held, unless that has been sent again since.
local hold = redis.call('HGET', holds, entry)
if hold then
  local round, id = string.match(hold, '^(%d+):%d+:(.*)$')
  local held = read(id)
  if held and held.round == tonumber(round) then return cjson.encode({ held = held, head = head() }) end
  redis.call('HDEL', holds, entry)
end

local first = head()
if not first or first.waitMs > 0 then return cjson.encode({ head = first }) end
redis.call('ZREM', line, first.id)
local held = read(first.id)
if not held then return comeBack end
redis.call('HSET', holds, entry, holdOf(held.round, held.earlierAttempts, held.id))
return cjson.encode({ held = held, head = head() })
