--[[
  Stores some of the work of a job that does not exist yet. It lapses unless the job is created.
  Keys: the job's.
  Arguments: the tenant, the job's id, JSON with [part, provider, held] for each part here, then fields and values.
]]
--@include line.lua

local job = openJob(ARGV[1], ARGV[2])
if redis.call('EXISTS', job.record) == 1 then return end
if #ARGV > 3 then redis.call('HSET', job.work, unpack(ARGV, 4)) end
for _, staged in ipairs(cjson.decode(ARGV[3])) do
  local part, provider, held = unpack(staged)
  redis.call('ZADD', held and job.held or job.waiting, 0, placeOf(provider, PLANNED, part))
end
for _, key in ipairs({ job.work, job.waiting, job.held }) do redis.call('EXPIRE', key, 3600) end
