--[[
  Gives up a lease, or a place in its queue.
  Keys: the lease and its expiry times.
  Arguments: the lease, the token.
]]
--@include lease.lua

leave(ARGV[1], ARGV[2])
