--[[
  Gives the members of a sorted set that have come due. They come due again after a while, in case the caller dies.
  Keys: the set.
  Arguments: the set, how many to give at most, that while in milliseconds.
]]
--@include due-set.lua

local due = dueBy(ARGV[1], now(), ARGV[2])
for _, member in ipairs(due) do
  -- With a removal first, even a full Redis runs this, and retention can make room in it.
  redis.call('ZREM', ARGV[1], member)
  redis.call('ZADD', ARGV[1], now() + ARGV[3], member)
end
return due
