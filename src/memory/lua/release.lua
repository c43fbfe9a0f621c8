--[[
  Gives up the claims that a request has on some names.
  Keys: the tenant's claims.
  Arguments: that key, the request's key, then the names.
]]
local own, prefix = {}, ARGV[2] .. ' '
for index, holder in ipairs(redis.call('HMGET', ARGV[1], unpack(ARGV, 3))) do
  if holder and string.sub(holder, 1, #prefix) == prefix then table.insert(own, ARGV[index + 2]) end
end
if #own > 0 then redis.call('HDEL', ARGV[1], unpack(own)) end
