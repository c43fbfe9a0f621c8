--[[
  Notes the round of an assembly that begins. One that is tried again, or dates from before the count began anew,
  says nothing of the queue.
  Keys: the rounds, as in next-round.lua.
  Arguments: that key, the tenant, the round.
]]
if tonumber(ARGV[3]) <= tonumber(redis.call('ZSCORE', ARGV[1], ARGV[2]) or 0) then
  -- With a removal first, even a full Redis runs this.
  redis.call('ZREMRANGEBYSCORE', ARGV[1], 0, 0)
  redis.call('ZADD', ARGV[1], 'GT', ARGV[3], '')
end
