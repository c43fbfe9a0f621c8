--[[
  Says what a job that has come due needs, and sets when it is next looked at.
  Keys: the job's record and the due jobs.
  Arguments: the tenant, the job's id, the longest time until the next review of an unfinished job.
]]
--@include job.lua

local job = openJob(ARGV[1], ARGV[2])
if not isActive(field(job, 'status')) then
  if number(job, 'expiresAt') <= now() then return 'erasing' end
  redis.call('ZADD', DUE_JOBS, number(job, 'expiresAt'), job.name)
  return 'nothing'
end
if number(job, 'deadline') <= now() then return 'failing' end
reviewWithin(job, ARGV[3])
return number(job, 'done') == number(job, 'total') and 'assembling' or 'nothing'
