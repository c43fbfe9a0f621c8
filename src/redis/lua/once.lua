-- For a step that adds to counters, and so must not count again when it is sent again. once.ts makes the stamps.

local function readStamp(stamp)
  local process, step, oldestOpen = string.match(stamp, '^(%S+) (%d+) (%d+)$')
  return 'transplice:steps:' .. process, step, oldestOpen
end

-- It begins with a removal, so that even a full Redis runs the rest of the script.
local function hasRun(stamp)
  local steps, step, oldestOpen = readStamp(stamp)
  redis.call('ZREMRANGEBYSCORE', steps, '-inf', '(' .. oldestOpen)
  return redis.call('ZSCORE', steps, step) ~= false
end

local function noteRun(stamp)
  local steps, step = readStamp(stamp)
  redis.call('ZADD', steps, step, step)
  redis.call('EXPIRE', steps, 86400)
end
