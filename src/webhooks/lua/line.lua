--[[
  The start of every script that works on one receiver's line.
  Keys: the deliveries' records, the line (a due-set of their ids), and its holds (by queue entry).
  Arguments: what a record's key starts with, the line, its holds, how many calls the line may have at once.
]]
--@include ../../redis/lua/due-set.lua

local records, line, holds, maxCalls = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4])

-- The line's first delivery, if the line has room for another call.
local function head()
  local id, dueAt = firstDue(line)
  if not id or redis.call('HLEN', holds) >= maxCalls then return nil end
  return { id = id, dueAt = dueAt, waitMs = math.max(0, dueAt - now()) }
end

-- A hold names one attempt, so that an attempt which is reported twice counts once.
local function holdOf(round, earlierAttempts, id)
  return round .. ':' .. earlierAttempts .. ':' .. id
end
