--[[
  Moves one chunk of a job's source from its work to its blobs.
  Keys: the job's and the migration's.
  Arguments: the tenant, the job's id, the chunk's index.
]]
--@include migration.lua

local job, name = openTaken(ARGV[1], ARGV[2]), 'source:' .. ARGV[3]
local chunk = job and redis.call('HGET', job.work, name)
if not chunk then return end
redis.call('HDEL', job.work, name)
redis.call('HSET', job.blobs, name, chunk)
