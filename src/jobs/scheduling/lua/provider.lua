--[[
  A provider's slots, rates and health, which hold over all workers. The numbers are in scheduling/policy.ts.

  Under transplice:line:<provider>
    :requests               the requests that have not ended, by when each is next checked for its queue entry
    :slots                  those of them that hold one of the provider's slots
    :request:<id>           one request: its tenant, its parts, and what it took from the rates
    :request:<id>:awaiting  the parts that wait for its answer
  Under transplice:provider:<provider>
    (itself)                the circuit breaker, and the pause that the provider asked for
    :rate                   when the next request may go, and the characters of the last minute
    :charges                those characters by request, each with the time at which it stops counting
]]
--@include ../../state/lua/line.lua

-- A little over a minute, since the provider's clock starts when a request arrives.
local MINUTE_MS = 61000

local function openProvider(name)
  local provider = openLine(name)
  provider.requests = provider.prefix .. ':requests'
  provider.slots = provider.prefix .. ':slots'
  provider.request = provider.prefix .. ':request:'
  provider.health = 'transplice:provider:' .. name
  provider.rate = provider.health .. ':rate'
  provider.charges = provider.health .. ':charges'
  return provider
end

local function readHealth(provider)
  local names = { 'pausedUntil', 'throttles', 'failures', 'probes', 'probeAt', 'down' }
  local health = {}
  for index, value in ipairs(redis.call('HMGET', provider.health, unpack(names))) do
    health[names[index]] = tonumber(value or 0)
  end
  return health
end

local function writeHealth(provider, ...)
  redis.call('HSET', provider.health, ...)
  redis.call('PEXPIREAT', provider.health, math.max(now(), readHealth(provider).pausedUntil) + 2 * MINUTE_MS)
end

local function hasFreeSlot(provider, policy)
  return redis.call('SCARD', provider.slots) < policy.concurrency
end

local function amountOf(charge)
  return tonumber(string.match(charge, '%d+$'))
end

local function dropCharge(provider, charge)
  if redis.call('ZREM', provider.charges, charge) == 0 then return end
  redis.call('HINCRBY', provider.rate, 'characters', 0 - amountOf(charge))
end

local function addCharge(provider, id, characters)
  local charge = string.format('%s %.0f %d', id, now(), characters)
  redis.call('ZADD', provider.charges, now() + MINUTE_MS, charge)
  redis.call('HINCRBY', provider.rate, 'characters', characters)
  for _, key in ipairs({ provider.rate, provider.charges }) do redis.call('PEXPIRE', key, 2 * MINUTE_MS) end
  return charge
end

local function charactersLeft(provider, policy)
  if not policy.charactersPerMinute then return math.huge end
  for _, charge in ipairs(redis.call('ZRANGEBYSCORE', provider.charges, '-inf', now())) do dropCharge(provider, charge) end
  return policy.charactersPerMinute - tonumber(redis.call('HGET', provider.rate, 'characters') or 0)
end

-- The earliest time at which the rates may allow a request. Requests are evenly spaced, and characters are counted
-- over a sliding minute.
local function rateAllowsAt(provider, policy, characters)
  local at = policy.intervalMs and tonumber(redis.call('HGET', provider.rate, 'nextAt')) or 0
  local lacking = characters - charactersLeft(provider, policy)
  if lacking <= 0 then return at end
  local charges = redis.call('ZRANGE', provider.charges, 0, 99, 'WITHSCORES')
  for index = 1, #charges, 2 do
    at = math.max(at, tonumber(charges[index + 1]))
    lacking = lacking - amountOf(charges[index])
    if lacking <= 0 then break end
  end
  return at
end

-- Gives a request a slot, and takes its share of the rates.
local function occupySlot(provider, policy, id, characters)
  redis.call('SADD', provider.slots, id)
  redis.call('HSET', provider.request .. id, 'admittedAt', now())
  if policy.intervalMs then
    redis.call('HSET', provider.rate, 'nextAt', string.format('%.3f', now() + policy.intervalMs))
    redis.call('PEXPIRE', provider.rate, math.ceil(policy.intervalMs) + 2 * MINUTE_MS)
  end
  if policy.charactersPerMinute then
    redis.call('HSET', provider.request .. id, 'charge', addCharge(provider, id, characters))
  end
end

-- `sent` is how many characters went, or nil if that is not known. What did not go is given back to the rates.
local function vacateSlot(provider, policy, id, sent)
  if redis.call('SREM', provider.slots, id) == 0 then return end
  local charge, admittedAt = unpack(redis.call('HMGET', provider.request .. id, 'charge', 'admittedAt'))
  redis.call('HDEL', provider.request .. id, 'charge', 'admittedAt')
  if charge and sent and sent ~= amountOf(charge) then
    dropCharge(provider, charge)
    if sent > 0 then addCharge(provider, id, sent) end
  end
  if sent == 0 and policy.intervalMs then
    local nextAt = tonumber(redis.call('HGET', provider.rate, 'nextAt') or 0)
    local wasTheLast = math.abs(nextAt - policy.intervalMs - admittedAt) <= 2
    if wasTheLast then redis.call('HSET', provider.rate, 'nextAt', admittedAt) end
  end
end

-- Takes a waiting part out of the line for a request. Gives its name.
local function lease(waiting, id)
  redis.call('ZREM', waiting.job.waiting, waiting.place)
  waiting.ticket.request, waiting.ticket.endings = id, number(waiting.job, 'endings')
  writeTicket(waiting.job, waiting.part, waiting.ticket)
  return waiting.job.id .. ':' .. waiting.part
end

-- All that a worker needs of a part.
local function describePart(provider, leased)
  local job = leased.job
  local spec, unseparated = unpack(redis.call('HMGET', job.record, 'spec', 'unseparated:' .. provider.provider))
  local ticket, data = unpack(redis.call('HMGET', job.work, 'ticket:' .. leased.part, 'part:' .. leased.part))
  return { job.id, leased.part, ticket, data, spec, tonumber(unseparated or 0) }
end

-- Each part that a request still holds, with its job and its ticket.
local function partsOf(provider, id)
  local tenant, listed = unpack(redis.call('HMGET', provider.request .. id, 'tenant', 'parts'))
  local parts = {}
  for jobId, part in string.gmatch(listed or '', '(%S+):(%d+)') do
    local job = openJob(tenant, jobId)
    local ticket = readTicket(job, part)
    if ticket and ticket.request == id then table.insert(parts, { job = job, part = tonumber(part), ticket = ticket }) end
  end
  return parts
end

local function wakeAwaiting(provider, id)
  local awaiting = provider.request .. id .. ':awaiting'
  for _, name in ipairs(redis.call('LRANGE', awaiting, 0, -1)) do
    local tenant, jobId, part = string.match(name, '^(.+):(.+):(%d+)$')
    local job = openJob(tenant, jobId)
    local ticket = readTicket(job, part)
    if ticket then
      redis.call('HINCRBY', job.record, 'awaiting', -1)
      enqueue(job, tonumber(part), ticket)
    end
  end
  redis.call('DEL', awaiting)
end

local function endRequest(provider, id)
  redis.call('ZREM', provider.requests, id)
  redis.call('DEL', provider.request .. id)
  wakeAwaiting(provider, id)
end
