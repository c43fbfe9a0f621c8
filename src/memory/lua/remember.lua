--[[
  Stores entries, and forgets the least recently used ones while the memory is too large.
  Keys: the tenant's memory.
  Arguments: those of memory.lua, then names and values.
]]
--@include memory.lua

local added, touched = 0, {}
for index = 4, #ARGV, 2 do
  local earlier = redis.call('HSTRLEN', entries, ARGV[index])
  added = added + #ARGV[index + 1] - earlier + (earlier == 0 and ENTRY_OVERHEAD_BYTES or 0)
  table.insert(touched, time)
  table.insert(touched, ARGV[index])
end
redis.call('HSET', entries, unpack(ARGV, 4))
redis.call('ZADD', used, unpack(touched))
redis.call('INCRBY', size, added)
for _ = 1, 500 do
  if tonumber(redis.call('GET', size)) <= maxBytes or forget(redis.call('ZRANGE', used, 0, 7)) == 0 then break end
end
keepAlive()
