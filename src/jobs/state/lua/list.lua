--[[
  Gives the size of each index, and the newest entries of those asked for. It is not a transaction, which a full Redis
  refuses just when someone needs to find jobs to delete.
  Keys: the indexes.
  Arguments: the one index to read or '' for all, the score to read below, how many entries, then the indexes.
]]
local only, before, count = unpack(ARGV)
local sizes, entries = {}, {}
for _, index in ipairs({ unpack(ARGV, 4) }) do
  table.insert(sizes, redis.call('ZCARD', index))
  if only == '' or only == index then
    table.insert(entries, redis.call('ZREVRANGEBYSCORE', index, before, '-inf', 'WITHSCORES', 'LIMIT', 0, count))
  end
end
return { sizes, entries }
