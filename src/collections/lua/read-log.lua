--[[
  Gives a slice of the log.
  Keys: those of reading.lua, and `:log`.
  Arguments: those of reading.lua, the first and the last position.
]]
--@include reading.lua

return redis.call('LRANGE', key .. ':log', ARGV[4], ARGV[5])
