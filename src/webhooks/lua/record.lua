--[[
  Notes an attempt and releases its hold. The delivery then goes back in line or ends.
  Keys: those of line.lua, and the count of pending deliveries.
  Arguments: those of line.lua, that count, the entry's id, the delivery's id, its round, the round's earlier attempts,
  the attempt as JSON, how many attempts to keep, the new status, and for 'pending' the milliseconds until the retry.
]]
--@include line.lua

local pendingCount, entry, id, round, earlierAttempts, attempt, maxKept, status, retryInMs = unpack(ARGV, 5)
if redis.call('HGET', holds, entry) ~= holdOf(round, earlierAttempts, id) then return end
redis.call('HDEL', holds, entry)

local record = records .. id
local storedRound, storedStatus, storedAttempts, keepUntil =
  unpack(redis.call('HMGET', record, 'round', 'status', 'attempts', 'keepUntil'))
if not storedRound then return end
local attempts = cjson.decode(storedAttempts or '[]')
table.insert(attempts, cjson.decode(attempt))
if #attempts > tonumber(maxKept) then table.remove(attempts, 1) end
redis.call('HSET', record, 'attempts', cjson.encode(attempts))

-- An attempt from an earlier round is shown, but decides nothing.
if storedRound ~= round or storedStatus ~= 'pending' then return end
if status == 'pending' then
  local dueAt = now() + retryInMs
  redis.call('HSET', record, 'tries', earlierAttempts + 1, 'dueAt', dueAt)
  redis.call('ZADD', line, dueAt, id)
else
  redis.call('HSET', record, 'status', status)
  redis.call('HDEL', record, 'url', 'body', 'trace', 'dueAt')
  redis.call('DEL', record .. ':early')
  redis.call('PEXPIREAT', record, keepUntil)
  redis.call('DECR', pendingCount)
end
