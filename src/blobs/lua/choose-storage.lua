--[[
  Changes where files are kept, unless jobs or running processes depend on the present place.
  Keys: the storage record and the jobs that have files.
  Arguments: those two keys, the storage that the caller saw there, its channel, the new one, 1 to change it regardless.
  Gives: 'chosen', 'changed' if another process chose first, 'has files' or 'in use'.
]]
local record, files, seen, channel, new, regardless = unpack(ARGV)
local present = redis.call('HGET', record, 'id')
if (present or 'redis') ~= seen then return 'changed' end
if regardless ~= '1' then
  if present and redis.call('EXISTS', files) == 1 then return 'has files' end
  if redis.call('PUBSUB', 'NUMSUB', channel)[2] > 0 then return 'in use' end
end
-- With a removal first, even a full Redis runs this.
redis.call('HDEL', record, 'id')
redis.call('HSET', record, 'id', new)
return 'chosen'
