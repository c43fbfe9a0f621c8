--[[
  Makes a job of what was staged and of the rest, which comes with this call, and puts its parts in line.
  Keys: the job's, the idempotency key, the tenant's indexes, ledger and budget, the due jobs and the providers' lines.
  Arguments: those of admit.lua, the fingerprint, how long the idempotency key holds, the time until the job's first
  review, the number of staged fields, 1 if it has files, JSON with the ledger's entries for what it saves and with any
  reservation, how many fields and values of the record follow, those, then
  the arguments of `stage` in staging.lua.
]]
--@include admission.lua
--@include staging.lua

local job = openJob(ARGV[1], ARGV[2])
local idempotencyKey, maxBacklog, fingerprint, idempotencyMs, reviewMs, stagedFields, hasFiles = unpack(ARGV, 3, 9)
local account, lastOfRecord = cjson.decode(ARGV[10]), 11 + ARGV[11]
if redis.call('EXISTS', job.record) == 1 then return { 'created', advance(job) } end

local budget, refusal = openBudget(job.tenant), refusalOf(job, idempotencyKey, maxBacklog)
local shortfall = not refusal and account.reservation and shortfallOfJob(budget, account.reservation)
if shortfall then refusal = { 'over budget', refuse(budget, shortfall) } end
local isWhole = (stagedFields == '0' or redis.call('HLEN', job.work) + redis.call('HLEN', job.blobs) == tonumber(stagedFields))
  and (hasFiles == '0' or tonumber(redis.call('ZSCORE', FILES, job.name) or 0) > 0)
if refusal or not isWhole then
  redis.call('UNLINK', unpack(stagedKeys(job)))
  return refusal or { 'lost' }
end

stage(job, lastOfRecord + 1)
local sequence = redis.call('INCR', job.indexes .. 'sequence')
redis.call('HSET', job.record, 'sequence', sequence, 'createdAt', now(), unpack(ARGV, 12, lastOfRecord))
redis.call('HSET', job.record, 'deadline', now() + number(job, 'deadlineMs'))
if stagedFields ~= '0' then
  for _, key in ipairs(stagedKeys(job)) do redis.call('PERSIST', key) end
end
if hasFiles == '1' then redis.call('ZADD', FILES, '+inf', job.name) end
if account.reservation and next(account.reservation.amounts) then
  reserve(budget, account.reservation)
  redis.call('HSET', job.record, 'reservation', account.reservation.name)
end
for _, entry in ipairs(account.savings) do addToLedger(job.tenant, entry) end
setStatus(job, 'queued')
reviewWithin(job, reviewMs)
if idempotencyKey ~= '' then
  redis.call('HSET', idempotencyKey, 'job', job.id, 'fingerprint', fingerprint)
  redis.call('PEXPIRE', idempotencyKey, idempotencyMs)
end
joinLines(job)
return { 'created', advance(job) }
