--[[
  Gives a slice of the log, or 'expired' if its start has been dropped.
  Keys: those of reading.lua, and `:log`.
  Arguments: those of reading.lua, the first and the last position.
]]
--@include log.lua
--@include reading.lua

local start = logStartOf(key)
if tonumber(ARGV[4]) < start then return 'expired' end
return redis.call('LRANGE', key .. ':log', ARGV[4] - start, ARGV[5] - start)
