--[[
  Replaces a tenant's signing secret, and retires the old one.
  Keys: the secret, and the retired secrets.
  Arguments: those two, the new secret, how long a retired one still signs in milliseconds, how many of them to keep.
]]
local current, retired, fresh, overlapMs, maxRetired = unpack(ARGV)
local old = redis.call('SET', current, fresh, 'GET')
if not old or old == fresh then return end
redis.call('ZADD', retired, now() + overlapMs, old)
redis.call('ZREMRANGEBYRANK', retired, 0, -(maxRetired + 1))
redis.call('PEXPIRE', retired, overlapMs)
