--[[
  Puts the parts of a failed or cancelled job back in line. Gives nothing for any other job, and the shortfall as JSON
  if what the job has yet to send does not fit the budget.
  Keys: the job's, the tenant's indexes and budget, the due jobs and the providers' lines.
  Arguments: the tenant, the job's id, the time until its next review, the budget's limits as JSON.
]]
--@include line.lua

local job = openJob(ARGV[1], ARGV[2])
local status = field(job, 'status')
if status ~= 'failed' and status ~= 'cancelled' then return nil end

local budget = openBudget(job.tenant)
local name, unspent = field(job, 'reservation') or job.id, readJson(job.record, 'unspent')
if unspent then
  local wish = { name = name, limits = cjson.decode(ARGV[4]), amounts = unspent }
  local shortfall = shortfallOfJob(budget, wish)
  if shortfall then return refuse(budget, shortfall) end
  reserve(budget, wish)
  redis.call('HSET', job.record, 'reservation', name)
end

for _, key in ipairs({ job.record, job.work, job.blobs }) do redis.call('PERSIST', key) end
redis.call('HDEL', job.record, 'error', 'finishedAt', 'expiresAt', 'unspent')
-- Only urgent parts can have been tried or moved.
for _, provider in ipairs(providersAwaited(job)) do
  local first, beyond = '[' .. placeOf(provider, URGENT, 0), '(' .. placeOf(provider, PLANNED, 0)
  for _, place in ipairs(redis.call('ZRANGEBYLEX', job.waiting, first, beyond)) do
    redis.call('ZREM', job.waiting, place)
    enqueue(job, partAt(place), freshTicket(readTicket(job, partAt(place))))
  end
end
setStatus(job, 'queued')
redis.call('HSET', job.record, 'deadline', now() + number(job, 'deadlineMs'))
reviewWithin(job, ARGV[3])
joinLines(job)
return advance(job)
