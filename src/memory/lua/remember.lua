--[[
  Stores entries, and ends the claims on them. While all memories together are too large, the largest forgets its least recently used entries.
  Keys: the tenant's memory, the sizes, and the largest memories.
  Arguments: those of memory.lua, the names, the nonce that they share, the answers' lengths as JSON, the
  answers end to end, then as JSON the place and time of each entry that lapses at a set time.
]]
--@include memory.lua

local names, nonce, lengths, answers = namesIn(ARGV[4]), ARGV[5], cjson.decode(ARGV[6]), ARGV[7]
local added, position, fields, touched, replaced = 0, 0, {}, {}, {}
for index, earlier in ipairs(redis.call('HMGET', entries, unpack(names))) do
  local value = nonce .. string.sub(answers, position + 1, position + lengths[index])
  position = position + lengths[index]
  added = added + #value + (earlier and -#earlier or ENTRY_OVERHEAD_BYTES)
  fields[2 * index - 1], fields[2 * index] = names[index], value
  touched[2 * index - 1], touched[2 * index] = score, names[index]
  if earlier then table.insert(replaced, names[index]) end
end
redis.call('HSET', entries, unpack(fields))
redis.call('HDEL', claims, unpack(names))
redis.call('ZADD', used, unpack(touched))
if #replaced > 0 then redis.call('ZREM', lapsing, unpack(replaced)) end
for _, entry in ipairs(cjson.decode(ARGV[8])) do redis.call('ZADD', lapsing, entry[2], names[entry[1] + 1]) end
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
