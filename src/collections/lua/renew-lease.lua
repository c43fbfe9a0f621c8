--[[
  Extends a token that holds a lease or waits for it. One that has been dropped stays out.
  Keys: the lease and its expiry times.
  Arguments: the lease, the token, its duration, how long the keys last.
]]
--@include lease.lua

local lease, token, durationMs, keysTtlMs = unpack(ARGV)
if redis.call('LPOS', lease, token) then extend(lease, token, durationMs, keysTtlMs) end
