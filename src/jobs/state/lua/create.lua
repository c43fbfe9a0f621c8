--[[
  Makes a job of what was staged, and puts its parts in line.
  Keys: the job's, the idempotency key, the tenant's indexes, the due jobs and the providers' lines.
  Arguments: those of admit.lua, the fingerprint, how long the idempotency key holds, the time until the job's first
  review, the number of staged fields, then the record's fields and values.
]]
--@include admission.lua
--@include line.lua

local job = openJob(ARGV[1], ARGV[2])
local idempotencyKey, maxBacklog, fingerprint, idempotencyMs, reviewMs, stagedFields = unpack(ARGV, 3, 8)
if redis.call('EXISTS', job.record) == 1 then return { 'created', advance(job) } end

local refusal = refusalOf(job, idempotencyKey, maxBacklog)
if not refusal and redis.call('HLEN', job.work) ~= tonumber(stagedFields) then refusal = { 'lost' } end
if refusal then
  redis.call('UNLINK', job.work, job.waiting, job.held)
  return refusal
end

local sequence = redis.call('INCR', job.prefix .. ':jobs:sequence')
redis.call('HSET', job.record, 'sequence', sequence, 'createdAt', now(), unpack(ARGV, 9))
redis.call('HSET', job.record, 'deadline', now() + number(job, 'deadlineMs'))
for _, key in ipairs({ job.work, job.waiting, job.held }) do redis.call('PERSIST', key) end
setStatus(job, 'queued')
reviewWithin(job, reviewMs)
if idempotencyKey ~= '' then
  redis.call('HSET', idempotencyKey, 'job', job.id, 'fingerprint', fingerprint)
  redis.call('PEXPIRE', idempotencyKey, idempotencyMs)
end
joinLines(job)
return { 'created', advance(job) }
