--[[
  Drops what was staged for a job that was not created.
  Keys: the job's.
  Arguments: the tenant, the job's id.
]]
--@include staging.lua

local job = openJob(ARGV[1], ARGV[2])
if redis.call('EXISTS', job.record) == 0 then redis.call('UNLINK', unpack(stagedKeys(job))) end
