--[[
  Ends a job. Gives nothing if it had ended, else the name of its entry in the outbox, or '' if it has no webhook.
  Keys: the job's, the tenant's indexes and budget, the due jobs and the outbox.
  Arguments: the tenant, the job's id, the status, the number of earlier endings or '' for any, how many fields and
  values of the record follow, those, then the same for its blobs.
]]
--@include job.lua

local job = openJob(ARGV[1], ARGV[2])
local status, expectedEndings, lastOfRecord = ARGV[3], ARGV[4], 5 + ARGV[5]
local old, endings, label, webhook = unpack(redis.call('HMGET', job.record, 'status', 'endings', 'label', 'webhook'))
if not isActive(old) or (expectedEndings ~= '' and expectedEndings ~= (endings or '0')) then return nil end

-- With a removal first, even a full Redis runs this.
redis.call('ZREM', DUE_JOBS, job.name)
if status == 'completed' then redis.call('UNLINK', job.work) end
local expiresAt = now() + number(job, 'retentionMs')
redis.call('HSET', job.record, 'finishedAt', now(), 'expiresAt', expiresAt, unpack(ARGV, 6, lastOfRecord))
if #ARGV > lastOfRecord then redis.call('HSET', job.blobs, unpack(ARGV, lastOfRecord + 1)) end
setStatus(job, status)
local reservation = field(job, 'reservation')
if reservation then
  -- What a retry will reserve.
  local unspent = leaveReservation(openBudget(job.tenant), reservation, status == 'completed')
  for unit, amount in pairs(readJson(job.record, 'unspent') or {}) do unspent[unit] = math.max(amount, unspent[unit] or 0) end
  redis.call('HSET', job.record, 'unspent', cjson.encode(unspent))
end
local ending = redis.call('HINCRBY', job.record, 'endings', 1)
if label then redis.call('SET', job.label, label) end
redis.call('ZADD', DUE_JOBS, expiresAt, job.name)
redis.call('PUBLISH', 'transplice:endings', job.id)

local event = webhook == '1' and job.name .. ':' .. ending or ''
if event ~= '' then redis.call('HSET', OUTBOX, event, cjson.encode(redis.call('HGETALL', job.record))) end
-- The reconciler erases a job. This takes its text from Redis even while no gateway runs.
for _, key in ipairs({ job.record, job.work, job.blobs }) do redis.call('PEXPIREAT', key, expiresAt) end
return event
