--[[
  Drops expired holders, and gives 1 if the token now holds the lease.
  Keys: the lease and its expiry times.
  Arguments: the lease, the token, its duration, how long the keys last, 1 to join the queue if the lease is taken.
]]
--@include lease.lua

local lease, token, durationMs, keysTtlMs, waits = unpack(ARGV)
local first = redis.call('LINDEX', lease, 0)
while first and first ~= token and tonumber(redis.call('HGET', lease .. ':leases', first) or 0) < now() do
  leave(lease, first)
  first = redis.call('LINDEX', lease, 0)
end
if (waits == '1' or not first) and not redis.call('LPOS', lease, token) then
  redis.call('RPUSH', lease, token)
  extend(lease, token, durationMs, keysTtlMs)
end
return holds(lease, token) and 1 or 0
