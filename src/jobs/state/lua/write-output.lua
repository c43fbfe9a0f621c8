--[[
  Stores some of an unfinished job's results.
  Keys: the job's.
  Arguments: the tenant, the job's id, then fields and values.
]]
--@include job.lua

local job = openJob(ARGV[1], ARGV[2])
if isActive(field(job, 'status')) then redis.call('HSET', job.blobs, unpack(ARGV, 3)) end
