--[[
  Brings the shared count up to date with memories that have lapsed, been erased, or never been counted.
  Keys: the sizes, and each memory's bytes.
  Arguments: the prefixes of memories that may not have been counted.
]]
--@include sizes.lua

for _, memory in ipairs(redis.call('ZRANGE', SIZES, 0, -1)) do recount(memory) end
for _, memory in ipairs(ARGV) do recount(memory) end
