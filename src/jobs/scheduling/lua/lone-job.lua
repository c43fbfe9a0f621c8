--@include provider.lua

-- Whether a request may keep its slot for another part of its job, because the line would give it that part anyway.
local function hasProviderToItself(provider, policy, id, job)
  if policy.intervalMs or policy.charactersPerMinute then return false end
  local health = readHealth(provider)
  return health.failures == 0
    and health.pausedUntil <= now()
    and redis.call('SISMEMBER', provider.slots, id) == 1
    and redis.call('EXISTS', provider.request .. id .. ':awaiting') == 0
    and redis.call('ZCARD', provider.tenants) == 1
    and redis.call('ZCARD', provider.jobs .. job.tenant) == 1
    and redis.call('ZSCORE', provider.jobs .. job.tenant, job.id)
    and isActive(field(job, 'status'))
end
