--[[
  Erases a collection, and gives 1 if there was one. The filler's lease goes too, which stops a fill pass under way.
  Keys: all of the collection's, the tenant's names and the due collections.
  Arguments: those of writing.lua, the due collections, this one's member there, the channel, the tenant's names, the
  collection's name, the announcement.
]]
--@include writing.lua

local dueSet, member, channel, names, name, announcement = unpack(ARGV, 3)
local existed = redis.call('DEL', key)
for _, localeKey in ipairs(redis.call('SMEMBERS', localeKeys)) do redis.call('UNLINK', key .. localeKey) end
redis.call('UNLINK', localeKeys, log)
local others = { 'versions', 'settings', 'files', 'fill', 'wanted', 'failures', 'batches', 'batch-cells', 'filling', 'filling:leases' }
for _, other in ipairs(others) do redis.call('UNLINK', key .. ':' .. other) end
redis.call('SREM', names, name)
redis.call('ZREM', dueSet, member)
if existed == 1 then redis.call('PUBLISH', channel, announcement) end
return existed
