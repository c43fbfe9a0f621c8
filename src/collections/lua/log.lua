-- A position in the log counts from the collection's first line, also once old lines have been dropped.

local function logStartOf(key)
  return tonumber(redis.call('HGET', key, 'logStart') or 0)
end

local function logLengthOf(key)
  return logStartOf(key) + redis.call('LLEN', key .. ':log')
end
