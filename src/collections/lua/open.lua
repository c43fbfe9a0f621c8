--[[
  Gives a collection's newest version, counts and oldest version, and one version's record and settings.
  Nil if there is no collection.
  Keys: the head, `:versions` and `:settings`.
  Arguments: the collection's key, and a version or nothing for the newest.
]]
local key = ARGV[1]
local newest, counts, oldest = unpack(redis.call('HMGET', key, 'version', 'counts', 'oldest'))
if not newest then return nil end
local version = ARGV[2] or newest
local settings = redis.call('ZREVRANGEBYSCORE', key .. ':settings', version, 0, 'LIMIT', 0, 1)[1]
return { newest, counts, oldest or '1', redis.call('HGET', key .. ':versions', version), settings or false }
