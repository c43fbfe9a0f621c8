--[[
  Erases a job that has ended. Gives 'kept', 'erased', or 'has files' if it is erased but for those.
  Keys: the job's, the tenant's indexes, the due jobs and the jobs that have files.
  Arguments: the tenant, the job's id, 1 to erase it only if its retention has run out.
]]
--@include job.lua

local job = openJob(ARGV[1], ARGV[2])
if isActive(field(job, 'status')) or (ARGV[3] == '1' and number(job, 'expiresAt') > now()) then return 'kept' end
for _, index in indexPrefixes(job, redis.call('GET', job.label)) do
  for _, status in ipairs({ 'completed', 'failed', 'cancelled' }) do redis.call('ZREM', index .. status, job.id) end
end
redis.call('ZREM', DUE_JOBS, job.name)
redis.call('UNLINK', job.record, job.work, job.blobs, job.waiting, job.held, job.label)
countBytes(IN_REDIS, job, 0)
countBytes(IN_FILES, job, 0)
if not redis.call('ZSCORE', FILES, job.name) then return 'erased' end
redis.call('ZADD', FILES, 0, job.name)
return 'has files'
