--[[
  Leases a job's next part to a request that is in flight, if the job has the provider to itself. Gives it as begin.lua does.
  Keys: the provider's and the job's.
  Arguments: the provider, its policy as JSON, the request's id, the tenant, the job's id.
]]
--@include lone-job.lua

local provider, policy, id, job = openProvider(ARGV[1]), cjson.decode(ARGV[2]), ARGV[3], openJob(ARGV[4], ARGV[5])
if not hasProviderToItself(provider, policy, id, job) then return nil end
-- The last parts stay in line, for whichever slot is free first.
if not placesAt(job, provider.provider, policy.concurrency - 1, 1)[1] then return nil end

local place = placesAt(job, provider.provider, 0, 1)[1]
local waiting = { job = job, place = place, part = partAt(place), ticket = readTicket(job, partAt(place)) }
-- It would not have all the attempts that the queue entry has.
if waiting.ticket.failures or waiting.ticket.company then return nil end
local request = provider.request .. id
redis.call('HSET', request, 'parts', redis.call('HGET', request, 'parts') .. ' ' .. lease(waiting, id))
redis.call('ZADD', provider.jobs .. job.tenant, nextTurn(), job.id)
return describePart(provider, waiting)
