--[[
  For a provider that no worker serves: ends its requests, and gives some of the jobs that have parts waiting at it.
  Once there are none, its line is removed.
  Keys: the provider's, and those of the jobs in its line.
  Arguments: the provider, how many jobs to give.
]]
--@include provider.lua

local provider, jobs = openProvider(ARGV[1]), {}
for _, id in ipairs(redis.call('ZRANGE', provider.requests, 0, -1)) do
  vacateSlot(provider, {}, id)
  for _, leased in ipairs(partsOf(provider, id)) do enqueue(leased.job, leased.part, leased.ticket) end
  endRequest(provider, id)
end
for _, tenant in ipairs(redis.call('ZRANGE', provider.tenants, 0, -1)) do
  for _, jobId in ipairs(redis.call('ZRANGE', provider.jobs .. tenant, 0, -1)) do
    local job = openJob(tenant, jobId)
    if isActive(field(job, 'status')) and placesAt(job, ARGV[1], 0, 1)[1] then
      if #jobs == tonumber(ARGV[2]) then return jobs end
      table.insert(jobs, job.name)
    else
      redis.call('ZREM', provider.jobs .. tenant, jobId)
    end
  end
  redis.call('UNLINK', provider.sharing .. tenant)
end
if #jobs == 0 then
  redis.call('UNLINK', provider.tenants, provider.movable)
  redis.call('SREM', LINES, ARGV[1])
  redis.call('HDEL', LINES .. ':served', ARGV[1])
end
return jobs
