--[[
  What every script needs to work on a job. Each is harmless when run twice.

  A job's keys, under transplice:tenant:<tenant>:job:v2:<id>
    (itself)   the record: spec, status, counters
    :work      unsent parts with their tickets, outcomes and detected languages; dropped on completion
    :blobs     those of its sources and results that are not kept in files, in chunks
    :waiting   the parts that wait for their turn at a provider
    :held      the parts that wait until every item's language is known
    :label     the digest of an ended job's label, for finding its index once the record has lapsed

  A full Redis refuses a script whose first write could take memory. Those that lead to freeing some begin by removing.
]]
--@include stored-bytes.lua
--@include ../../../usage/lua/budget.lua

local DUE_JOBS = 'transplice:due-jobs'
local OUTBOX = 'transplice:job-outbox'
-- The jobs that may have files outside Redis, by when those are to be erased. job-files.ts explains it.
local FILES = 'transplice:files'
local RESERVED_BYTES = 'transplice:reserved-bytes'
local RESERVED_FILE_BYTES = 'transplice:reserved-file-bytes'

local function openJob(tenant, id)
  local prefix = 'transplice:tenant:' .. tenant
  local record = prefix .. ':job:v2:' .. id
  return {
    tenant = tenant,
    id = id,
    name = tenant .. ':' .. id,
    prefix = prefix,
    indexes = prefix .. ':index:',
    record = record,
    work = record .. ':work',
    blobs = record .. ':blobs',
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
  return ipairs({ job.indexes, label and job.indexes .. label .. ':' or nil })
end

local function measure(job)
  local isUnfinished = isActive(field(job, 'status'))
  countBytes(IN_REDIS, job, bytesInRedis(job) + (isUnfinished and number(job, 'outputBytes') or 0))
  if not redis.call('ZSCORE', FILES, job.name) then return end
  countBytes(IN_FILES, job, bytesInFiles(job) + (isUnfinished and number(job, 'outputFileBytes') or 0))
end

local function setStatus(job, status)
  local old, label, sequence = unpack(redis.call('HMGET', job.record, 'status', 'label', 'sequence'))
  for _, index in indexPrefixes(job, label) do
    if old then redis.call('ZREM', index .. old, job.id) end
    redis.call('ZADD', index .. status, sequence, job.id)
  end
  redis.call('HSET', job.record, 'status', status)
  if isActive(status) ~= isActive(old) then
    local change, fileBytes = isActive(status) and 'INCRBY' or 'DECRBY', number(job, 'outputFileBytes')
    redis.call(change, RESERVED_BYTES, number(job, 'outputBytes'))
    if fileBytes > 0 then redis.call(change, RESERVED_FILE_BYTES, fileBytes) end
    measure(job)
  end
end

local function reviewWithin(job, waitMs)
  redis.call('ZADD', DUE_JOBS, math.min(number(job, 'deadline'), now() + waitMs), job.name)
end
