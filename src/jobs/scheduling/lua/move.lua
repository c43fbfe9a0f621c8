--[[
  Moves waiting parts of a job to the lines of other providers. Gives the lines joined.
  Keys: the job's, and the providers' lines.
  Arguments: the tenant, the job's id, then for each part its place and its new provider.
]]
--@include ../../state/lua/line.lua

local job = openJob(ARGV[1], ARGV[2])
for index = 3, #ARGV, 2 do
  local part = partAt(ARGV[index])
  local ticket = readTicket(job, part)
  if ticket and redis.call('ZREM', job.waiting, ARGV[index]) == 1 then
    ticket.provider, ticket.characters = ARGV[index + 1], 0
    ticket.share, ticket.failures, ticket.company = nil, nil, nil
    enqueue(job, part, ticket)
  end
end
return joined
