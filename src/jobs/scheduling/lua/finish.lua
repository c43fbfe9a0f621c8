--[[
  Ends one run of a request. The parts that it still holds go back in line, but for one that BullMQ will retry.
  Keys: the provider's, and those of the request's jobs and of the jobs that wait for it.
  Arguments: the provider, the request's id, JSON with changes to tickets by "job:part", the part to retry or ''.
  Gives: the lines joined.
]]
--@include provider.lua

local provider, id, changes, retried = openProvider(ARGV[1]), ARGV[2], cjson.decode(ARGV[3]), ARGV[4]
vacateSlot(provider, {}, id)

local goesOn = false
for _, leased in ipairs(partsOf(provider, id)) do
  local name = leased.job.id .. ':' .. leased.part
  for key, value in pairs(changes[name] or {}) do leased.ticket[key] = value ~= cjson.null and value or nil end
  if name == retried then
    goesOn = true
    writeTicket(leased.job, leased.part, leased.ticket)
  else
    enqueue(leased.job, leased.part, leased.ticket)
  end
end

if goesOn then
  redis.call('HDEL', provider.request .. id, 'begun')
  wakeAwaiting(provider, id)
else
  endRequest(provider, id)
end
return joined
