--[[
  Starts a round of attempts for an event, and gives the line's head as JSON.
  Keys: those of line.lua, and the count of pending deliveries.
  Arguments: those of line.lua, that count, the event's id, type and URL, its lasting body, a body to send instead until
  `keepUntil` (or ''), `keepUntil`, 'once' to leave a known event as it is or 'again' to start it anew, and its trace
  context as JSON (or '').
]]
--@include line.lua

local pendingCount, id, type, url, body, earlyBody, keepUntil, mode, trace = unpack(ARGV, 5)
local record = records .. id
local status = redis.call('HGET', record, 'status')
if not status or mode == 'again' then
  local time = now()
  redis.call('HSET', record, 'status', 'pending', 'type', type, 'url', url, 'body', body, 'keepUntil', keepUntil,
    'tries', 0, 'dueAt', time)
  if earlyBody ~= '' then redis.call('SET', record .. ':early', earlyBody, 'PXAT', keepUntil) end
  if trace ~= '' then redis.call('HSET', record, 'trace', trace) end
  redis.call('HINCRBY', record, 'round', 1)
  redis.call('PERSIST', record)
  redis.call('ZADD', line, time, id)
  if status ~= 'pending' then redis.call('INCR', pendingCount) end
end
return cjson.encode({ head = head() })
