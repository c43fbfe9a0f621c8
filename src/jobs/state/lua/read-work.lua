--[[
  Gives all the work of a small job, and the first chunk of its source if that is in Redis.
  Keys: the job's.
  Arguments: the tenant, the job's id.
]]
--@include job.lua

local job = openJob(ARGV[1], ARGV[2])
return { redis.call('HGETALL', job.work), redis.call('HGET', job.blobs, 'source:0') }
