--[[
  Counts the bytes of those of some jobs that are listed and not counted.
  Keys: the jobs', and the stored bytes.
  Arguments: the tenant, the index that lists the jobs, then their ids.
]]
--@include job.lua

for index = 3, #ARGV do
  local job = openJob(ARGV[1], ARGV[index])
  if redis.call('ZSCORE', ARGV[2], job.id) and redis.call('HEXISTS', job.prefix .. IN_REDIS.jobs, job.id) == 0 then
    measure(job)
  end
end
