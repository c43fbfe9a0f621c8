--[[
  Gives a worker the parts of a request that BullMQ has delivered. A request that is late, or is being retried, must
  be admitted again; if it cannot be, its parts go back in line.
  Keys: the provider's, and those of the request's jobs.
  Arguments: the provider, its policy as JSON, the request's id.
  Gives: 'ended', 'later' or 'admitted'; the lines joined; and if admitted the purpose, whether the provider is down,
  the tenant, and for each part its job, number, ticket, data and the job's spec and unseparated elements.
]]
--@include provider.lua

local provider, policy, id = openProvider(ARGV[1]), cjson.decode(ARGV[2]), ARGV[3]
local request = provider.request .. id
local tenant, purpose, admittedAt, begun = unpack(redis.call('HMGET', request, 'tenant', 'purpose', 'admittedAt', 'begun'))
if not tenant then return { 'ended', joined } end

local parts, characters, isRetry = {}, purpose == 'test' and policy.testCharacters or 0, false
for _, leased in ipairs(partsOf(provider, id)) do
  local status, endings = unpack(redis.call('HMGET', leased.job.record, 'status', 'endings'))
  if isActive(status) and tonumber(endings or 0) == leased.ticket.endings then
    table.insert(parts, leased)
    leased.status = status
    characters, isRetry = characters + leased.ticket.characters, isRetry or leased.ticket.failures ~= nil
  else
    enqueue(leased.job, leased.part, leased.ticket)
  end
end

local health = readHealth(provider)
local isOpen = health.failures >= policy.failuresToOpen
-- A part that has begun its attempts finishes them even in an outage, so that a hopeless job still ends.
local isWanted = (#parts > 0 or purpose == 'test') and (not isOpen or isRetry or purpose ~= 'work')
local isAdmitted = isWanted and health.pausedUntil <= now()
if not isAdmitted or begun or not admittedAt or now() - admittedAt > policy.admissionMs then
  -- A run that died may have sent it.
  vacateSlot(provider, policy, id, not begun and 0 or nil)
  isAdmitted = isAdmitted and hasFreeSlot(provider, policy) and rateAllowsAt(provider, policy, characters) <= now()
  if isAdmitted then occupySlot(provider, policy, id, characters) end
end

if not isAdmitted then
  -- The line stands still while the breaker is open.
  if isOpen and isRetry then return { 'later', joined } end
  for _, leased in ipairs(parts) do enqueue(leased.job, leased.part, leased.ticket) end
  endRequest(provider, id)
  return { 'ended', joined }
end

redis.call('HSET', request, 'begun', 1)
local described = {}
for _, leased in ipairs(parts) do
  if leased.status == 'queued' then setStatus(leased.job, 'running') end
  table.insert(described, describePart(provider, leased))
end
return { 'admitted', joined, purpose, health.down, tenant, described }
