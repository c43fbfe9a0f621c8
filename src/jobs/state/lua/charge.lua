--[[
  Takes characters from a job's allowance, or with a negative amount gives them back. Gives whether it had enough.
  Keys: the job's record.
  Arguments: the tenant, the job's id, the amount, the allowance.
]]
--@include job.lua

local job, amount = openJob(ARGV[1], ARGV[2]), tonumber(ARGV[3])
if redis.call('EXISTS', job.record) == 0 or number(job, 'charged') + amount > tonumber(ARGV[4]) then return 0 end
-- With a removal first, even a full Redis runs this.
redis.call('HDEL', job.record, '')
redis.call('HINCRBY', job.record, 'charged', amount)
return 1
