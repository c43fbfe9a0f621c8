--[[
  Gives some jobs to convert. If none is waiting, it first renames the keys of more, after which 0.1.0 cannot find them.
  Keys: the migration's, and the old due jobs with their keys and indexes.
  Arguments: how many at most.
]]
--@include migration.lua

local function take(name)
  local job = openJob(string.match(name, '^([^:]+):(.+)$'))
  local old = job.prefix .. ':job:' .. job.id
  redis.call('ZREM', OLD_DUE_JOBS, name)
  fenceTenant(job.tenant)

  local status, label = unpack(redis.call('HMGET', old, 'status', 'label'))
  label = label or redis.call('GET', old .. ':label')
  for _, index in ipairs({ job.prefix .. ':jobs:', label and job.prefix .. ':jobs:' .. label .. ':' or nil }) do
    for each in string.gmatch('queued running completed failed cancelled', '%S+') do
      redis.call('ZREM', index .. each, job.id)
    end
  end
  move(old, job.record)
  move(old .. ':work', job.work)
  move(old .. ':label', job.label)
  if status == 'completed' then move(old .. ':output', job.blobs) else redis.call('UNLINK', old .. ':output') end
  for _, list in ipairs({ 'queued', 'pending', 'held' }) do move(old .. ':' .. list, job.record .. ':old-' .. list) end
  redis.call('SADD', TAKEN, name)
end

if redis.call('EXISTS', TAKEN) == 0 and typeOf(OLD_DUE_JOBS) == 'zset' then
  for _, name in ipairs(redis.call('ZRANGE', OLD_DUE_JOBS, 0, ARGV[1] - 1)) do take(name) end
end
return redis.call('SMEMBERS', TAKEN)
