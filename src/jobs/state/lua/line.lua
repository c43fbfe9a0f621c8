--[[
  How parts join the line at a provider. scheduling/ticket.ts describes a part's ticket.

  A provider's line, under transplice:line:<provider>
    :tenants            the tenants that have parts waiting, by the time of their last turn
    :jobs:<tenant>      that tenant's jobs, likewise
    :sharing:<tenant>   that tenant's parts that leave room in a request, by what they must have in common
    :movable            the jobs that have a fallback
  The line may name a job or a part that no longer waits. Whoever comes across it removes it.
]]
--@include job.lua

local LINES = 'transplice:lines'
-- A part that has been tried, moved or made from another goes before those that were planned.
local URGENT, PLANNED = 0, 1

local function openLine(provider)
  local prefix = 'transplice:line:' .. provider
  return {
    provider = provider,
    prefix = prefix,
    tenants = prefix .. ':tenants',
    jobs = prefix .. ':jobs:',
    sharing = prefix .. ':sharing:',
    movable = prefix .. ':movable',
  }
end

-- The clock may stand still during a script, so each turn that it gives out is a microsecond after the last.
local lastTurn
local function nextTurn()
  if not lastTurn then
    local time = redis.call('TIME')
    lastTurn = time[1] * 1000000 + time[2]
  end
  lastTurn = lastTurn + 1
  return string.format('%.0f', lastTurn)
end

-- A part's entry in :waiting or :held. They sort by provider, then in the order in which they are sent.
local function placeOf(provider, rank, part)
  return string.format('%s %d %010d', provider, rank, part)
end

local function partAt(place)
  return tonumber(string.sub(place, -10))
end

local function placesAt(job, provider, offset, count)
  return redis.call('ZRANGEBYLEX', job.waiting, '[' .. provider .. ' ', '(' .. provider .. '!', 'LIMIT', offset, count)
end

local function providersAwaited(job)
  local providers, after = {}, '-'
  while true do
    local place = redis.call('ZRANGEBYLEX', job.waiting, after, '+', 'LIMIT', 0, 1)[1]
    if not place then return providers end
    table.insert(providers, string.match(place, '^%S+'))
    after = '(' .. providers[#providers] .. '!'
  end
end

local function readTicket(job, part)
  local ticket = redis.call('HGET', job.work, 'ticket:' .. part)
  return ticket and cjson.decode(ticket)
end

local function writeTicket(job, part, ticket)
  redis.call('HSET', job.work, 'ticket:' .. part, cjson.encode(ticket))
end

-- The providers whose lines this script has added to, for its caller to wake their schedulers.
local joined = {}

local function joinLine(job, provider)
  local line = openLine(provider)
  redis.call('ZADD', line.jobs .. job.tenant, 'NX', nextTurn(), job.id)
  redis.call('ZADD', line.tenants, 'NX', nextTurn(), job.tenant)
  if field(job, 'hasFallback') == '1' then redis.call('SADD', line.movable, job.name) end
  if not joined[provider] then
    redis.call('SADD', LINES, provider)
    joined[provider] = true
    table.insert(joined, provider)
  end
end

local function offerToShare(job, place, ticket)
  if not ticket.share or ticket.failures or ticket.company == 1 then return end
  local offer = string.format('%s %012d %s %s', ticket.share.group, number(job, 'sequence'), job.id, place)
  redis.call('ZADD', openLine(ticket.provider).sharing .. job.tenant, 0, offer)
end

-- A job that is resumed starts again with its first provider and all its attempts.
local function freshTicket(ticket)
  local fresh = { provider = ticket.home, home = ticket.home, from = ticket.from, to = ticket.to, characters = 0 }
  fresh.revision = ticket.revision
  if ticket.provider == ticket.home then fresh.characters, fresh.share = ticket.characters, ticket.share end
  return fresh
end

-- Puts a part in line. With `after`, the key of a request, it first waits for that request to end.
local function enqueue(job, part, ticket, after)
  local status, endings = unpack(redis.call('HMGET', job.record, 'status', 'endings'))
  if ticket.endings and ticket.endings ~= tonumber(endings or 0) then ticket = freshTicket(ticket) end
  ticket.request = nil
  writeTicket(job, part, ticket)
  if after and redis.call('EXISTS', after) == 1 then
    redis.call('RPUSH', after .. ':awaiting', job.name .. ':' .. part)
    redis.call('HINCRBY', job.record, 'awaiting', 1)
    return
  end
  local place = placeOf(ticket.provider, URGENT, part)
  redis.call('ZADD', job.waiting, 0, place)
  if not isActive(status) then return end
  joinLine(job, ticket.provider)
  offerToShare(job, place, ticket)
end

-- For parts that were put in :waiting all at once. There may be a million, and it is the last that have room to share.
local function joinLines(job)
  for _, provider in ipairs(providersAwaited(job)) do joinLine(job, provider) end
  for _, place in ipairs(redis.call('ZRANGE', job.waiting, -200, -1)) do
    offerToShare(job, place, readTicket(job, partAt(place)))
  end
end

-- Lets held parts go once all others are done. Gives whether the job is ready to assemble, and the lines joined.
local function advance(job)
  local status, done, total = unpack(redis.call('HMGET', job.record, 'status', 'done', 'total'))
  local left = tonumber(total or 0) - tonumber(done or 0)
  if isActive(status) and left > 0 and left == redis.call('ZCARD', job.held) then
    redis.call('RENAME', job.held, job.waiting)
    joinLines(job)
  end
  return { isActive(status) and left == 0 and 1 or 0, joined }
end
