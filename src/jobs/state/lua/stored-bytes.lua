--[[
  What each tenant's jobs take in Redis.

    transplice:stored                       the bytes of each tenant
    transplice:tenant:<tenant>:jobs:bytes   the bytes of each of its jobs. A job's own keys lapse, so they cannot say.
]]
local STORED_BYTES = 'transplice:stored'
-- A job's entries in the indexes, the due jobs and this count.
local JOB_OVERHEAD_BYTES = 500

-- Without `bytes`, the job is no longer counted.
local function countBytes(job, bytes)
  local sizes = job.prefix .. ':jobs:bytes'
  local counted = tonumber(redis.call('HGET', sizes, job.id) or 0)
  redis.call('HDEL', sizes, job.id)
  if bytes then redis.call('HSET', sizes, job.id, bytes) end
  redis.call('HINCRBY', STORED_BYTES, job.tenant, (bytes or 0) - counted)
  if redis.call('EXISTS', sizes) == 0 then redis.call('HDEL', STORED_BYTES, job.tenant) end
end

-- `reserved` is what the job has yet to write.
local function measure(job, reserved)
  local bytes = JOB_OVERHEAD_BYTES + reserved
  for _, key in ipairs({ job.record, job.work, job.blobs, job.waiting, job.held }) do
    -- A Redis that forbids this command still serves, with tenants compared by their number of jobs.
    bytes = bytes + (tonumber(redis.pcall('MEMORY', 'USAGE', key, 'SAMPLES', 0)) or 0)
  end
  countBytes(job, bytes)
end
