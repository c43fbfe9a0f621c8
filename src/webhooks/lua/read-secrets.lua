--[[
  Gives a tenant's signing secret, and then the retired ones that still sign, newest first.
  Keys: the secret, and the retired secrets (scored by when they stop signing).
  Arguments: those two, and a new secret to use if there is none.
]]
local current, retired, fresh = unpack(ARGV)
if redis.call('EXISTS', current) == 0 then redis.call('SET', current, fresh) end
return { redis.call('GET', current), unpack(redis.call('ZREVRANGEBYSCORE', retired, '+inf', now())) }
