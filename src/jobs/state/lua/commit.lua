--[[
  Stores all that one run of a part achieved. It is kept even if the job has failed or been cancelled meanwhile: it
  was paid for, and a resume must not send it again.
  Keys: the job's, the due jobs and the providers' lines.
  Arguments: the tenant, the job's id, the change as JSON, the outcomes or '', then each of the change's parts.
]]
--@include line.lua
--@include snapshot.lua

local job, change = openJob(ARGV[1], ARGV[2]), cjson.decode(ARGV[3])
local status = field(job, 'status')
if not status or status == 'completed' then return { 0, {} } end

local ticket = change.part and readTicket(job, change.part)
if change.part then
  -- Another run has stored its work first, or the part has gone back in line.
  if not ticket or ticket.request ~= change.request or ticket.revision ~= change.revision then return advance(job) end
  redis.call('HDEL', job.work, 'part:' .. change.part, 'ticket:' .. change.part)
  if #change.parts == 0 then redis.call('HINCRBY', job.record, 'done', 1) end
elseif #change.parts > 0 and number(job, 'done') ~= number(job, 'total') then
  -- Assembly adds parts only to a job that has none left, so another run of it has added these.
  return advance(job)
end

if change.dropsWaitingParts and not isActive(status) then
  for _, key in ipairs({ job.waiting, job.held }) do
    local places = redis.call('ZRANGE', key, 0, -1)
    for _, place in ipairs(places) do redis.call('HDEL', job.work, 'part:' .. partAt(place), 'ticket:' .. partAt(place)) end
    redis.call('HINCRBY', job.record, 'done', #places)
    redis.call('UNLINK', key)
  end
end

if ARGV[4] ~= '' then
  local index = redis.call('HINCRBY', job.record, 'outcomes:' .. change.to, 1) - 1
  redis.call('HSET', job.work, 'outcomes:' .. change.to .. ':' .. index, ARGV[4])
end
for item, votes in pairs(change.votes) do
  local earlier = redis.call('HGET', job.work, 'language:' .. item) or ''
  redis.call('HSET', job.work, 'language:' .. item, votes .. earlier)
end
for counter, amount in pairs(change.counters) do redis.call('HINCRBY', job.record, counter, amount) end
for _, entry in ipairs(change.savings or {}) do addToLedger(job.tenant, entry) end

for index, new in ipairs(change.parts) do
  -- The first takes the old part's number, so that a job's total grows only when its work does.
  local part = index == 1 and change.part or redis.call('HINCRBY', job.record, 'total', 1)
  redis.call('HSET', job.work, 'part:' .. part, ARGV[4 + index])
  if ticket then new.ticket.endings, new.ticket.revision = ticket.endings, (ticket.revision or 0) + 1 end
  if new.held then
    writeTicket(job, part, new.ticket)
    redis.call('ZADD', job.held, 0, placeOf(new.ticket.provider, URGENT, part))
  elseif new.ticket.request then
    writeTicket(job, part, new.ticket)
  else
    enqueue(job, part, new.ticket, new.after)
  end
end

-- A hash that was emptied above has lost its expiry.
if not isActive(status) then redis.call('PEXPIREAT', job.work, field(job, 'expiresAt')) end

local next = advance(job)
-- In case the caller dies before it has the job assembled.
if next[1] == 1 then reviewWithin(job, change.reviewMs) end
if next[1] == 1 and change.wantsSnapshot then next[3] = snapshotOf(job) end
return next
