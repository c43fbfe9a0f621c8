--[[
  Makes a job one of format 2: it is listed, has a time for its review, and its parts are in line.
  Gives 0 if it had been done.
  Keys: the job's, the migration's, the tenant's indexes, the due jobs and the providers' lines.
  Arguments: the tenant, the job's id, how many fields the record loses, those, then its new fields and values.
]]
--@include migration.lua

local job, lastRemoved = openJob(ARGV[1], ARGV[2]), 3 + ARGV[3]
if redis.call('SREM', TAKEN, job.name) == 0 then return 0 end
redis.call('UNLINK', job.record .. ':old-queued', job.record .. ':old-pending', job.record .. ':old-held')

local status = field(job, 'status')
if not status then
  -- Its retention ran out while no gateway was running.
  redis.call('UNLINK', job.work, job.blobs, job.waiting, job.held, job.label)
  return 1
end

redis.call('HDEL', job.record, 'status', unpack(ARGV, 4, lastRemoved))
redis.call('HSET', job.record, unpack(ARGV, lastRemoved + 1))
setStatus(job, status)
if isActive(status) then
  reviewWithin(job, 0)
  joinLines(job)
  advance(job)
else
  redis.call('ZADD', DUE_JOBS, field(job, 'expiresAt'), job.name)
  redis.call('PEXPIREAT', job.blobs, field(job, 'expiresAt'))
end
return 1
