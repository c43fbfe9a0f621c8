--[[
  Gives for each name its entry, or nothing. With a claimant, a missing entry is claimed for it, unless a request that
  has not ended has claimed it first: then it gives that request's key, in a list.
  Keys: the tenant's memory, and the keys of the requests that have claims.
  Arguments: those of memory.lua, the claimant or '', the unwanted entries or '', then the names. An entry is
  unwanted, and counts as missing, if it starts with the eight bytes that are given in its place.
]]
--@include memory.lua

local claimant, unwanted, names = ARGV[4], ARGV[5], namesIn(ARGV[6])
local values = redis.call('HMGET', entries, unpack(names))
local holders = claimant ~= '' and redis.call('HMGET', claims, unpack(names))
local touched, claimed, isLive = {}, {}, {}

for index, value in ipairs(values) do
  local name = names[index]
  if value and unwanted ~= '' and string.sub(value, 1, 8) == string.sub(unwanted, 8 * index - 7, 8 * index) then
    value, values[index] = false, false
  end
  if value then
    touched[#touched + 1], touched[#touched + 2] = score, name
  elseif holders then
    local request = holders[index] and holders[index] ~= claimant and string.match(holders[index], '^%S+')
    if request and isLive[request] == nil then isLive[request] = redis.call('EXISTS', request) == 1 end
    if request and isLive[request] then
      values[index] = { request }
    else
      claimed[#claimed + 1], claimed[#claimed + 2] = name, claimant
    end
  end
end

-- A full Redis refuses a script that begins by adding, and only a job that ends can make room in it.
if #touched + #claimed > 0 then redis.call('HDEL', claims, '') end
if #touched > 0 then
  redis.call('ZADD', used, unpack(touched))
  keepAlive()
end
if #claimed > 0 then
  redis.call('HSET', claims, unpack(claimed))
  -- For the claims of a process that died.
  redis.call('EXPIRE', claims, 86400)
end
return values
