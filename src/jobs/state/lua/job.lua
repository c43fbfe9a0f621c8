--[[
  What every script needs to work on a job. Each script is harmless when run twice.

  A job's keys, under transplice:tenant:<tenant>:job:<id>
    (itself)   the record: spec, status, counters
    :work      unsent parts with their tickets, outcomes and detected languages; dropped on completion
    :output    the finished translations
    :waiting   the parts that wait for their turn at a provider
    :held      the parts that wait until every item's language is known
    :label     the digest of an ended job's label, for finding its index once the record has lapsed

  A full Redis refuses a script whose first write could take memory. Those that lead to freeing some begin by removing.
]]
--@include stored-bytes.lua

local DUE_JOBS = 'transplice:agenda'
local RESERVED_BYTES = 'transplice:reserved'

local function openJob(tenant, id)
  local prefix = 'transplice:tenant:' .. tenant
  local record = prefix .. ':job:' .. id
  return {
    tenant = tenant,
    id = id,
    name = tenant .. ':' .. id,
    prefix = prefix,
    record = record,
    work = record .. ':work',
    output = record .. ':output',
    waiting = record .. ':waiting',
    held = record .. ':held',
    label = record .. ':label',
  }
end

local function field(job, name)
  return redis.call('HGET', job.record, name)
end

local function number(job, name)
  return tonumber(field(job, name) or 0)
end

local function isActive(status)
  return status == 'queued' or status == 'running'
end

-- The prefixes of the lists that show a job: its tenant's, and its label's.
local function indexPrefixes(job, label)
  return ipairs({ job.prefix .. ':jobs:', label and job.prefix .. ':jobs:' .. label .. ':' or nil })
end

local function setStatus(job, status)
  local old, label, sequence = unpack(redis.call('HMGET', job.record, 'status', 'label', 'sequence'))
  for _, index in indexPrefixes(job, label) do
    if old then redis.call('ZREM', index .. old, job.id) end
    redis.call('ZADD', index .. status, sequence, job.id)
  end
  redis.call('HSET', job.record, 'status', status)
  if isActive(status) ~= isActive(old) then
    redis.call(isActive(status) and 'INCRBY' or 'DECRBY', RESERVED_BYTES, number(job, 'outputBytes'))
    measure(job, isActive(status) and number(job, 'outputBytes') or 0)
  end
end

local function reviewWithin(job, waitMs)
  redis.call('ZADD', DUE_JOBS, math.min(number(job, 'deadline'), now() + waitMs), job.name)
end
