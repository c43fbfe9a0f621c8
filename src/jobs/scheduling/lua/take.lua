--[[
  Makes a request for each free slot, as far as the provider's health and rates allow. Each time it takes the tenant
  whose turn is longest ago, that tenant's job likewise, the job's next part, and other parts that fit beside it.
  Keys: the provider's, and those of the jobs in its line.
  Arguments: the provider, its policy as JSON.
  Gives: each request's id, failed attempts and its first job's number of parts; the time until more may be taken or 0;
  and whether jobs should move to their fallbacks.
]]
--@include provider.lua

local provider, policy = openProvider(ARGV[1]), cjson.decode(ARGV[2])

local function waitingAt(tenant, jobId, place)
  local job = openJob(tenant, jobId)
  if not isActive(field(job, 'status')) then return nil end
  if place and not redis.call('ZSCORE', job.waiting, place) then return nil end
  place = place or placesAt(job, provider.provider, 0, 1)[1]
  return place and { job = job, place = place, part = partAt(place), ticket = readTicket(job, partAt(place)) }
end

local function firstInLine()
  while true do
    local tenant = redis.call('ZRANGE', provider.tenants, 0, 0)[1]
    if not tenant then return nil end
    local jobId = redis.call('ZRANGE', provider.jobs .. tenant, 0, 0)[1]
    local first = jobId and waitingAt(tenant, jobId)
    if first then return first end
    if jobId then
      redis.call('ZREM', provider.jobs .. tenant, jobId)
      redis.call('SREM', provider.movable, tenant .. ':' .. jobId)
    else
      redis.call('ZREM', provider.tenants, tenant)
      redis.call('UNLINK', provider.sharing .. tenant)
    end
  end
end

-- Leases the first part and those that can travel with it. Gives their names and their characters.
local function fill(first, id, mayShare)
  local names, characters, share = { lease(first, id) }, first.ticket.characters, first.ticket.share
  if not (mayShare and share) or first.ticket.failures then return names, characters end

  local tenant, charactersAllowed = first.job.tenant, charactersLeft(provider, policy)
  local items, total, bytes = share.items, share.total, share.envelope + share.bytes
  local most = math.min(policy.maxParts, first.ticket.company or math.huge)
  -- A job's own parts stay apart, so that it sends the requests that its plan showed.
  local isAboard = { [first.job.id] = true }
  local from, to = '[' .. share.group .. ' ', '(' .. share.group .. '!'
  for _, offer in ipairs(redis.call('ZRANGEBYLEX', provider.sharing .. tenant, from, to, 'LIMIT', 0, most + 8)) do
    if #names >= most or items >= policy.maxItems then break end
    local other = waitingAt(tenant, string.match(offer, '^%S+ %d+ (%S+) (.+)$'))
    local ticket = other and other.ticket
    local isOffered = ticket and ticket.share and ticket.share.group == share.group and not ticket.failures
    local fits = isOffered
      and not isAboard[other.job.id]
      and #names < (ticket.company or math.huge)
      and items + ticket.share.items <= policy.maxItems
      and total + ticket.share.total <= policy.maxTotal
      and bytes + ticket.share.bytes <= policy.maxBytes
      and characters + ticket.characters <= charactersAllowed
    if fits then
      table.insert(names, lease(other, id))
      isAboard[other.job.id] = true
      items, total, bytes = items + ticket.share.items, total + ticket.share.total, bytes + ticket.share.bytes
      characters, most = characters + ticket.characters, math.min(most, ticket.company or math.huge)
    end
    if fits or not isOffered then redis.call('ZREM', provider.sharing .. tenant, offer) end
  end
  return names, characters
end

local health = readHealth(provider)
local taken, nextAt = {}, 0
while hasFreeSlot(provider, policy) do
  local first = firstInLine()
  if not first then break end
  local isProbe = health.failures >= policy.failuresToOpen
  local isTest = isProbe and health.probes % policy.probesPerTest == 0
  local ratesAt = rateAllowsAt(provider, policy, isTest and policy.testCharacters or first.ticket.characters)
  nextAt = math.max(health.pausedUntil, isProbe and health.probeAt or 0, ratesAt)
  if nextAt > now() then
    if nextAt == ratesAt then redis.call('HSET', provider.rate, 'limitedUntil', math.ceil(nextAt)) end
    break
  end

  local id = 'request-' .. redis.call('INCR', LINES .. ':sequence')
  local names, characters = {}, policy.testCharacters
  if not isTest then
    names, characters = fill(first, id, policy.maxParts > 1 and not isProbe)
    redis.call('ZADD', provider.tenants, nextTurn(), first.job.tenant)
    redis.call('ZADD', provider.jobs .. first.job.tenant, nextTurn(), first.job.id)
  end
  local purpose = isTest and 'test' or isProbe and 'probe' or 'work'
  local fields = { 'tenant', first.job.tenant, 'parts', table.concat(names, ' '), 'purpose', purpose }
  redis.call('HSET', provider.request .. id, unpack(fields))
  redis.call('ZADD', provider.requests, now() + policy.reviewMs, id)
  occupySlot(provider, policy, id, characters)
  table.insert(taken, { id, isTest and 0 or first.ticket.failures or 0, number(first.job, 'total') })
  if isProbe then
    health.probes = health.probes + 1
    health.probeAt = now() + math.min(policy.maxProbeIntervalMs, policy.probeIntervalMs * health.probes)
    writeHealth(provider, 'probes', health.probes, 'probeAt', health.probeAt)
  end
end

local shouldMove = health.down == 1 and redis.call('EXISTS', provider.movable) == 1
return { taken, math.max(0, math.ceil(nextAt - now())), shouldMove and 1 or 0 }
