--[[
  Gives the records of those of some versions that have not expired.
  Keys: those of reading.lua.
  Arguments: those of reading.lua, then the versions.
]]
--@include reading.lua

local records = {}
for i = 4, #ARGV do
  if tonumber(ARGV[i]) >= oldest then records[#records + 1] = redis.call('HGET', key .. ':versions', ARGV[i]) end
end
return records
