--[[
  Gives the place and the ticket of some of the parts that a job has waiting at a provider.
  Keys: the job's.
  Arguments: the tenant, the job's id, the provider, how many to skip, how many to give.
]]
--@include ../../state/lua/line.lua

local job, parts = openJob(ARGV[1], ARGV[2]), {}
for _, place in ipairs(placesAt(job, ARGV[3], ARGV[4], ARGV[5])) do
  local ticket = redis.call('HGET', job.work, 'ticket:' .. partAt(place))
  if ticket then table.insert(parts, { place, ticket }) end
end
return parts
