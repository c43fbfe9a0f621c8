--[[
  The start of every script that reads a version. Revisions never change, so a reader takes no lock. It only checks
  that its version is still there: it gives 'expired' if that is older than the history that is kept, and nil if the
  collection was deleted, or deleted and made again.
  Keys: the head and `:versions`.
  Arguments: the collection's key, the version, its cursor.
]]
local key, version, cursor = ARGV[1], ARGV[2], ARGV[3]
local oldest = tonumber(redis.call('HGET', key, 'oldest') or 1)
if tonumber(version) < oldest then return 'expired' end
local record = redis.call('HGET', key .. ':versions', version)
if not record or not string.find(record, cursor, 1, true) then return nil end
