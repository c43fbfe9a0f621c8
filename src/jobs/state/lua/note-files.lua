--[[
  Notes that a job may have files outside Redis. Those of a job that does not exist come due for erasing.
  Keys: the job's record and the jobs that have files.
  Arguments: the tenant, the job's id, how long the job may take to be created.
]]
--@include job.lua

local job = openJob(ARGV[1], ARGV[2])
if redis.call('EXISTS', job.record) == 1 then
  redis.call('ZADD', FILES, '+inf', job.name)
else
  redis.call('ZADD', FILES, 'LT', now() + ARGV[3], job.name)
end
