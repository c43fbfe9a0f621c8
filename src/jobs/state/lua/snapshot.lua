--@include job.lua

-- All that the assembly of a small job reads: its record, its work, and the first chunk of its source if that is in Redis.
local function snapshotOf(job)
  local record = cjson.encode(redis.call('HGETALL', job.record))
  return { record, redis.call('HGETALL', job.work), redis.call('HGET', job.blobs, 'source:0') }
end
