--[[
  Says what an unfinished job waits for: the reason, the provider or '', and the time at which that may end or 0.
  Gives nothing if none of its parts is waiting.
  Keys: the job's, and those of its providers.
  Arguments: the tenant, the job's id.
]]
--@include provider.lua

local job = openJob(ARGV[1], ARGV[2])
local providers = providersAwaited(job)
for _, name in ipairs(providers) do
  local provider = openProvider(name)
  local health, limitedUntil = readHealth(provider), tonumber(redis.call('HGET', provider.rate, 'limitedUntil') or 0)
  if health.pausedUntil > now() then return { 'provider_throttled', name, health.pausedUntil } end
  if health.down == 1 then return { 'provider_down', name, 0 } end
  if limitedUntil > now() then return { 'rate_limit', name, limitedUntil } end
end
if providers[1] then return { 'turn', providers[1], 0 } end
if number(job, 'awaiting') > 0 then return { 'another_job', '', 0 } end
