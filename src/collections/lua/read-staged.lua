--[[
  Gives the last lines of the log that belong to no version, because their write did not finish.
  Keys: those of writing.lua, the head and `:log`.
  Arguments: those of writing.lua, how many to give at most.
]]
--@include writing.lua

local staged = logLengthOf(key) - tonumber(redis.call('HGET', key, 'logEnd') or 0)
if staged <= 0 then return {} end
return redis.call('LRANGE', log, -math.min(staged, tonumber(ARGV[3])), -1)
