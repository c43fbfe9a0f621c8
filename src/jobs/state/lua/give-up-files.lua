--[[
  Gives whether a job's files may be erased. If so, they stay due until they are, and create.lua refuses the job.
  Keys: the job's record and the jobs that have files.
  Arguments: the tenant, the job's id.
]]
--@include job.lua

local job = openJob(ARGV[1], ARGV[2])
local exists = redis.call('EXISTS', job.record) == 1
redis.call('ZREM', FILES, job.name)
redis.call('ZADD', FILES, exists and '+inf' or 0, job.name)
return exists and 0 or 1
