--[[
  Sets a collection's next fill pass from what is stored, so that no change made during the last pass is missed.
  Keys: the head, `:log`, `:fill`, `:wanted`, `:batches`, the due collections.
  Arguments: the collection's key, the due collections, this one's member there, the wait while batches are unfinished,
  the wait while a write is unfinished.
]]
--@include ../../../redis/lua/due-set.lua
--@include ../../lua/log.lua

local key, dueSet, member, batchPollMs, writeCheckMs = unpack(ARGV)
local time = now()
local version, logEnd = unpack(redis.call('HMGET', key, 'version', 'logEnd'))
local _, at = firstDue(key .. ':wanted')
if redis.call('EXISTS', key .. ':batches') == 1 then at = time + batchPollMs end
if version and version ~= redis.call('HGET', key .. ':fill', 'version') then at = time end
if logLengthOf(key) > tonumber(logEnd or 0) then at = math.min(at or math.huge, time + writeCheckMs) end
if at then redis.call('ZADD', dueSet, at, member) else redis.call('ZREM', dueSet, member) end
