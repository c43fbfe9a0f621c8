--@include job.lua

-- Why no new job may be made, if there is a reason: the idempotency key has one, or the tenant has too many.
local function refusalOf(job, idempotencyKey, maxBacklog)
  local earlier = idempotencyKey ~= '' and redis.call('HMGET', idempotencyKey, 'job', 'fingerprint')
  if earlier and earlier[1] and redis.call('EXISTS', openJob(job.tenant, earlier[1]).record) == 1 then
    return { 'earlier', earlier[1], earlier[2] }
  end
  local backlog = redis.call('ZCARD', job.indexes .. 'queued') + redis.call('ZCARD', job.indexes .. 'running')
  if backlog >= tonumber(maxBacklog) then return { 'full' } end
end
