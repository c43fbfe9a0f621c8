--[[
  Stores the tickets and places of some of a job's parts.
  Keys: the job's and the migration's.
  Arguments: the tenant, the job's id, JSON with each part's number, its ticket and whether it is held.
]]
--@include migration.lua

local job = openTaken(ARGV[1], ARGV[2])
if not job then return end
for _, part in ipairs(cjson.decode(ARGV[3])) do
  local ticket = part.ticket
  redis.call('HDEL', job.work, 'revision:' .. part.number)
  writeTicket(job, part.number, ticket)
  local place = placeOf(ticket.provider, ticket.provider == ticket.home and PLANNED or URGENT, part.number)
  redis.call('ZADD', part.held and job.held or job.waiting, 0, place)
end
