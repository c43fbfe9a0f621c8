--[[
  What the steps from format 1 to format 2 share. Each begins with a removal, so that even a full Redis runs it.

    transplice:migration        exists until the last step
    transplice:migration:jobs   the jobs whose keys have their new names, but which are not converted yet
]]
--@include ../../../jobs/state/lua/line.lua

local MIGRATION = 'transplice:migration'
local TAKEN = MIGRATION .. ':jobs'
-- Every job of format 1 is in this, from its creation to its erasure.
local OLD_DUE_JOBS = 'transplice:agenda'

local function typeOf(key)
  return redis.call('TYPE', key).ok
end

local function move(from, to)
  if redis.call('EXISTS', from) == 1 then redis.call('RENAME', from, to) end
end

-- 0.1.0 reads the format only when it starts. It has no hash at any fenced key, so its commands there fail.
local function fence(key)
  redis.call('UNLINK', key)
  redis.call('HSET', key, 'format', 2)
end

-- 0.1.0 counts this up before it writes anything else of a new job.
local function fenceTenant(tenant)
  local job = openJob(tenant, '')
  local sequence = job.prefix .. ':jobs:sequence'
  if typeOf(sequence) == 'hash' then return end
  local last = redis.call('GET', sequence)
  fence(sequence)
  if last then redis.call('SET', job.indexes .. 'sequence', last) end
end

-- Nothing if the job is not being converted: a slow process must not touch one that has come back to life.
local function openTaken(tenant, id)
  local job = openJob(tenant, id)
  if redis.call('SREM', TAKEN, job.name) == 0 then return nil end
  redis.call('SADD', TAKEN, job.name)
  return job
end
