--[[
  Gives the id by which files are known to belong to this Redis.
  Keys: the storage record.
  Arguments: that key, the id to take if it has none.
]]
local owner = redis.call('HGET', ARGV[1], 'owner')
if owner then return owner end
-- With a removal first, even a full Redis runs this.
redis.call('HDEL', ARGV[1], 'owner')
redis.call('HSET', ARGV[1], 'owner', ARGV[2])
return ARGV[2]
