--[[
  Frees a request's slot, and records what its answer says of the provider.
  Keys: the provider's, and the tenant's ledger and budget.
  Arguments: the provider, its policy as JSON, the request's id, the characters sent, the sign (a `HealthSign`),
  for 'throttled' the wait that the provider asked for, or '', and the receipt or ''.
]]
--@include provider.lua
--@include ../../state/lua/receipt.lua

takeReceipt(ARGV[7])
local provider, policy, id = openProvider(ARGV[1]), cjson.decode(ARGV[2]), ARGV[3]
local sent, sign, askedMs = tonumber(ARGV[4]), ARGV[5], tonumber(ARGV[6])
vacateSlot(provider, policy, id, sent)

if sign == 'well' then
  redis.call('HDEL', provider.health, 'failures', 'probes', 'probeAt', 'down', 'throttles')
elseif sign == 'failing' then
  local failures = readHealth(provider).failures + 1
  local wasProbe = redis.call('HGET', provider.request .. id, 'purpose') ~= 'work'
  writeHealth(provider, 'failures', failures)
  if wasProbe and failures > policy.failuresToOpen then writeHealth(provider, 'down', 1) end
elseif sign == 'throttled' then
  local health = readHealth(provider)
  -- Requests that were in flight together are refused together, and count as one step of the backoff.
  local throttles = health.throttles + (health.pausedUntil <= now() and 1 or 0)
  local backoffMs = math.min(policy.maxBackoffMs, policy.backoffMs * 1.5 ^ math.min(20, throttles - 1))
  local pausedUntil = math.max(health.pausedUntil, now() + math.ceil(askedMs or backoffMs))
  writeHealth(provider, 'throttles', throttles, 'pausedUntil', pausedUntil)
end
