--[[
  Gives up the claims that a request has on some names.
  Keys: the tenant's claims.
  Arguments: that key, the request's key, then the names.
]]
--@include names.lua

local own, prefix, names = {}, ARGV[2] .. ' ', namesIn(ARGV[3])
for index, holder in ipairs(redis.call('HMGET', ARGV[1], unpack(names))) do
  if holder and string.sub(holder, 1, #prefix) == prefix then table.insert(own, names[index]) end
end
if #own > 0 then redis.call('HDEL', ARGV[1], unpack(own)) end
