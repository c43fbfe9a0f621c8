--[[
  Gives the records of some versions.
  Keys: those of reading.lua.
  Arguments: those of reading.lua, then the versions.
]]
--@include reading.lua

return redis.call('HMGET', key .. ':versions', unpack(ARGV, 4))
