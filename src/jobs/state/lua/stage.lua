--[[
  Stores some of a job that is too large to be created in one call. It lapses unless the job is created.
  Keys: the job's.
  Arguments: the tenant, the job's id, then those of `stage` in staging.lua.
]]
--@include staging.lua

local job = openJob(ARGV[1], ARGV[2])
if redis.call('EXISTS', job.record) == 1 then return end
stage(job, 3)
for _, key in ipairs(stagedKeys(job)) do redis.call('EXPIRE', key, 3600) end
