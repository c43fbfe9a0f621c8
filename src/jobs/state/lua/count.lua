--[[
  Adds to a job's counters.
  Keys: the job's record.
  Arguments: the tenant, the job's id, then counters and amounts.
]]
--@include job.lua

local job = openJob(ARGV[1], ARGV[2])
if redis.call('EXISTS', job.record) == 0 then return end
-- With a removal first, even a full Redis runs this.
redis.call('HDEL', job.record, '')
for index = 3, #ARGV, 2 do redis.call('HINCRBY', job.record, ARGV[index], ARGV[index + 1]) end
