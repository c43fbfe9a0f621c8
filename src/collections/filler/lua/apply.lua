--[[
  Applies steps to a collection's fill state. Gives nil, and does nothing, if the collection or the lease has gone.
  `:wanted` is a due-set of cells, in which a cell that is in a batch has the score +inf. A cell in `:failures` is always
  in `:wanted` too, and `:fill` counts both by locale.
  Keys: the head, the lease `:filling`, `:fill`, `:wanted`, `:failures`, `:batches`, `:batch-cells`, the due collections.
  Arguments: the collection's key, the due collections, this one's member there, the filler's token or '' for any other
  caller, then each step's name, subject and argument.
]]
--@include ../../../redis/lua/due-set.lua
--@include ../../lua/lease.lua

local key, dueSet, member, token = unpack(ARGV, 1, 4)
if redis.call('EXISTS', key) == 0 or (token ~= '' and not holds(key .. ':filling', token)) then return nil end
local fill, wanted, failures = key .. ':fill', key .. ':wanted', key .. ':failures'
local time = now()

local function count(name, cell, change)
  -- A cell's address starts with its locale and a NUL.
  if change ~= 0 then redis.call('HINCRBY', fill, name .. string.match(cell, '^[^%z]*'), change) end
end

local function schedule(cell, at)
  count('wanted:', cell, redis.call('ZADD', wanted, at, cell))
end

-- Gives whether the cell had a failure.
local function clearFailure(cell)
  local had = redis.call('HDEL', failures, cell)
  count('failed:', cell, -had)
  return had == 1
end

local function isInBatch(cell)
  return redis.call('ZSCORE', wanted, cell) == 'inf'
end

-- fill-state.ts says what each is for.
local steps = {}

function steps.want(cell, delayMs)
  local hadFailed = clearFailure(cell)
  local isNew = not redis.call('ZSCORE', wanted, cell)
  if (hadFailed or isNew) and not isInBatch(cell) then schedule(cell, time + delayMs) end
end

function steps.wake(cell)
  if clearFailure(cell) and not isInBatch(cell) then schedule(cell, time) end
end

function steps.again(cell)
  clearFailure(cell)
  schedule(cell, time)
end

function steps.drop(cell)
  clearFailure(cell)
  count('wanted:', cell, -redis.call('ZREM', wanted, cell))
end

function steps.hold(cell, delayMs)
  if not isInBatch(cell) then schedule(cell, time + delayMs) end
end

function steps.close(id)
  redis.call('HDEL', key .. ':batches', id)
  redis.call('HDEL', key .. ':batch-cells', id)
end

function steps.send(cell) schedule(cell, '+inf') end
function steps.delay(cell, delayMs) schedule(cell, time + delayMs) end
function steps.fail(cell, failure) count('failed:', cell, redis.call('HSET', failures, cell, failure)) end
function steps.batch(id, record) redis.call('HSET', key .. ':batches', id, record) end
function steps.cells(id, places) redis.call('HSET', key .. ':batch-cells', id, places) end
function steps.note(name, value) redis.call('HSET', fill, name, value) end

for i = 5, #ARGV, 3 do steps[ARGV[i]](ARGV[i + 1], ARGV[i + 2]) end
-- The filler sets its own next pass. Any other caller asks for one now.
if token == '' then makeDueBy(dueSet, member, time) end
return 1
