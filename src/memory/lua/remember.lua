--[[
  Stores entries. While all memories together are too large, the largest forgets its least recently used entries.
  Keys: the tenant's memory, the sizes, and the largest memories.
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
local total = recount(ARGV[1])
for _ = 1, 500 do
  if total <= maxBytes then break end
  local largest = redis.call('ZRANGE', SIZES, -1, -1)[1]
  if not largest then break end
  -- A memory without entries has lapsed.
  if forget(largest, redis.call('ZRANGE', largest .. ':used', 0, 7)) == 0 then redis.call('DEL', largest .. ':bytes') end
  total = recount(largest)
end
keepAlive()
