--[[
  Removes entries whose set time has passed, and brings the shared count up to date with memories that have lapsed,
  been erased, or never been counted. Gives 1 if there may be more to remove.
  Keys: the sizes, and each memory's keys.
  Arguments: the prefixes of memories that may not have been counted.
]]
--@include sizes.lua
--@include forget.lua

local allowance = 1000
for _, memory in ipairs(redis.call('ZRANGE', SIZES, 0, -1)) do
  local lapsed = redis.call('ZRANGEBYSCORE', memory .. ':lapsing', '-inf', now(), 'LIMIT', 0, allowance)
  allowance = allowance - forget(memory, lapsed)
  recount(memory)
end
for _, memory in ipairs(ARGV) do recount(memory) end
return allowance == 0 and 1 or 0
